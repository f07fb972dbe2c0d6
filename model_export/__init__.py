"""Turns a training checkpoint into a bundle: two ONNX graphs, a lexicon and a ranker."""
