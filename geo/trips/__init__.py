"""Trips: the briefing beforehand, the alert to leave, and the watch on the way."""
