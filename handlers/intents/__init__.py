"""Plain words: fetches what the reader needs to know, and carries out or asks about what it has read."""
