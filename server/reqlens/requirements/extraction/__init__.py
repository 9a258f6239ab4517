"""Finds the requirements in a tree of blocks, and accounts for the rest."""
