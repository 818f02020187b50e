"""`betimes goal` and `betimes daily`."""
