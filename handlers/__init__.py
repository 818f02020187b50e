"""What each message, location and tap means."""
