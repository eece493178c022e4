"""The analyzer: statistics, figures and reports."""
