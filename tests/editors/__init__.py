"""Tests in real editors, and the drivers for them."""
