"""The gate, impact and the report. They rest on saved text and confirmed links."""
