"""The conversation: what was said, and what a model makes of it."""
