"""Parsers that turn each format of prose into the same tree of blocks."""
