"""For those who keep no service running: one pass of its work, and a system timer that repeats it."""
