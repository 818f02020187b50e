"""Goals: planning them, keeping them, and how they read."""
