"""Fits the ranker that turns the encoder, keywords and structure into probabilities."""
