"""The append-only record of every job: SQLite in a job folder, PostgreSQL in a cluster."""
