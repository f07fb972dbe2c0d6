"""Scoring a bundle against labelled documents. Needs no torch."""
