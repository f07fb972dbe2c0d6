"""Tagging a whole collection: on all cores or a cluster, in order, and resumably."""
