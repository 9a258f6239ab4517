"""Reads requirements: one reader per format."""
