"""Reads what people mention in passing: what they have coming up, and what has moved, been done or fallen away."""
