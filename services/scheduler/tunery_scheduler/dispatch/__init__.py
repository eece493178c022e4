"""Getting the runs that jobs ask for onto runners, and back."""
