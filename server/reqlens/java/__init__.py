"""Java source to types, methods, calls and markers. Needs no build."""
