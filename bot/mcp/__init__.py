"""The Model Context Protocol: a server for Betimes's tools, and a client for other programs'."""
