"""Measurements of speed, behaviour under load, and quality beside other tools."""
