"""Studies: resumable sets of ordinary jobs, and their analysis."""
