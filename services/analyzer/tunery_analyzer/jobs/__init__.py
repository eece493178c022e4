"""The report of one job."""
