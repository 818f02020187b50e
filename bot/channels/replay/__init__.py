"""The real service in virtual time."""
