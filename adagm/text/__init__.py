"""From a user's text to the model's inputs, by one path for training and serving."""

TEXT_VERSION = 1
"""Pins tokens, keys and features. Any change to their values needs a new version."""
