"""Loopback stand-ins for the services that the product talks to."""
