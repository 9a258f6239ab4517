"""The language server. The only code that knows pygls and the protocol."""
