"""adagm as a part of other libraries, one file each. None of them is a dependency."""
