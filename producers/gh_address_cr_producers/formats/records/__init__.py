"""JSON and XML reports: one engine, and a row for each tool."""
