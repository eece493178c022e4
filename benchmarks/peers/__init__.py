"""The original configurators, run on Tunery's scenarios."""
