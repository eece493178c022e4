"""What every service has: settings, logs, probes, metrics and a clean stop."""
