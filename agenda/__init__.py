"""Reminders, goals and calendars."""
