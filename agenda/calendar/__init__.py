"""Calendars: subscribing to them, importing and exporting them, and their messages."""
