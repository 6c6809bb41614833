"""A stand-in GitHub on loopback."""

from .server import Fault, GitHubTwin, Request
from .state import Check, Pull, Thread

__all__ = ["Check", "Fault", "GitHubTwin", "Pull", "Request", "Thread"]
