"""The only code that knows tree-sitter and the syntax of Java."""
