"""What is particular to English: the time rules, and the phrases that Betimes recognises."""
