"""Reminders: keeping them, firing them, and how they read."""
