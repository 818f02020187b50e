"""Habits: their progress, messages and picture."""
