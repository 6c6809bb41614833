"""A stand-in GitHub on loopback."""

from .server import Fault, GitHubTwin, Request, json_answer
from .state import Check, Pull, Thread

__all__ = ["Check", "Fault", "GitHubTwin", "Pull", "Request", "Thread", "json_answer"]
