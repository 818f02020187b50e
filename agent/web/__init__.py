"""Looking things up: search, pages, and Gemini's grounded answers."""
