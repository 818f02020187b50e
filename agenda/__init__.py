"""Reminders, lists, commitments, habits, the household, goals and calendars, and the timeline that merges them."""
