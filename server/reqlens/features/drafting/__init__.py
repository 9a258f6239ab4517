"""A first draft of requirements, from the code of a project that has none."""
