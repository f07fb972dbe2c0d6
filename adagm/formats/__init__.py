"""Reading the files that people have, and writing the ones they want."""
