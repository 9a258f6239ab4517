"""The traceability report. This is the only code that knows HTML."""
