"""What is remembered of each user: kept, recalled and erased."""
