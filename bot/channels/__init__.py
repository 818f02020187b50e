"""The ways to reach a person: Telegram, the terminal, a replay and the desktop."""
