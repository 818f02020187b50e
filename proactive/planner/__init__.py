"""The Planner, which chooses what to say first, if anything."""
