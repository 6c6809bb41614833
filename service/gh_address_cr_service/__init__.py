"""The service: watch, tasks, lanes and the dashboard."""
