"""How likely it is that no requirement asked for some code."""
