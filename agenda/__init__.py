"""Reminders, goals and the time grammar."""
