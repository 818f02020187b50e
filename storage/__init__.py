"""The database, its migrations, and one module of queries per subject."""
