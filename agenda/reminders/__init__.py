"""Reminders: storing them, firing them, and their messages."""
