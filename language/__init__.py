"""Turns text into meaning. Nothing here reads or writes anything."""
