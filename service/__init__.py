"""The HTTP service: routes, admission, dynamic batching, metrics and worker processes."""
