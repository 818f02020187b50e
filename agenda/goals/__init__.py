"""Goals: planning them, storing them, and their messages."""
