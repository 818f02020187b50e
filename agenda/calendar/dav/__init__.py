"""CalDAV: finding an account's calendars, reading them, and keeping commitments in step with their events."""
