"""Scores rankings against gold links."""
