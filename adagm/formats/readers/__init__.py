"""One module a kind of file. Each has `read(path, name, layout)`, which yields records.

A reader is imported when a file needs it, so it imports its own libraries plainly.
"""
