"""Lists and to-dos."""
