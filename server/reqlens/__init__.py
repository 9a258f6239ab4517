"""Traces requirements to Java code."""

import os

# onnxruntime uploads telemetry and stores a device id unless this is set before its first import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
