"""Finds pairs of prose and code to train on."""
