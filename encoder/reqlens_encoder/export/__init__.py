"""Writes networks as ONNX, and as model folders that reqlens can load."""
