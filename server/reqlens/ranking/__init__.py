"""Signals to one probability per link, with its reasons. Reads no workspace and writes nothing."""
