"""A stand-in GitHub on loopback."""

from .actions import actions_log
from .server import Fault, GitHubTwin, Request, json_answer
from .state import Check, Pull, Thread, user_id

__all__ = ["Check", "Fault", "GitHubTwin", "Pull", "Request", "Thread", "actions_log", "json_answer", "user_id"]
