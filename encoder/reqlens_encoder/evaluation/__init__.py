"""Floats rankings against gold links."""
