"""The command line: `app` declares each command, and a module of its name does the work."""
