"""The bundle format, and running it on ONNX Runtime."""
