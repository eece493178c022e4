"""The messages and documents that travel between Tunery's parts."""
