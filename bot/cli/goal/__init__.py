"""`betimes goal`."""
