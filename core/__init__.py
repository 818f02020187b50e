"""The few types that every package shares."""
