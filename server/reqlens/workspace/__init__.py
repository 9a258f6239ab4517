"""Finds and watches files, keeps the cache, and brings results up to date."""
