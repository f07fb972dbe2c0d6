"""Corpus, torch model, training loop and evaluation."""
