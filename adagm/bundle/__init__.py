"""The bundle format, and what a model knows beside its weights."""
