"""The command line. The only code that knows the terminal."""
