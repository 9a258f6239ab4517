"""The model of code, its relations, and the one loader from bytes to declarations."""
