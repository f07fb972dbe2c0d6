"""Running a bundle's graphs on a device."""
