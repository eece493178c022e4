"""What the services share. Nothing is imported here, so that the runner stays free of numpy."""
