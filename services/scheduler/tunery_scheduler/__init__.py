"""The scheduler: jobs, their journal and the configurators."""
