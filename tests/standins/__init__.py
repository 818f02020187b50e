"""Stand-ins for outside services. They listen on loopback and need only the standard library."""
