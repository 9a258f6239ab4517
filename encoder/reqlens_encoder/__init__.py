"""Mines pairs, trains the encoder and exports it for reqlens."""
