"""The pages that the scheduler serves to a browser."""
