"""Everything that a user can have done, written once each."""
