"""The dashboard: Flask on waitress, rendered on the server."""
