"""Code that very likely no requirement asked for."""
