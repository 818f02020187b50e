"""A household: what its people are called, and the messages that pass between them."""
