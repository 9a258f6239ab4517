"""Matches requirements to the lower-level requirements that refine them."""
