"""Runs a command on untrusted code, with no home, no network, no tokens, and limits on time and memory."""

from gh_address_cr_service.sandbox.running import Sandbox, choose_sandbox

__all__ = ["Sandbox", "choose_sandbox"]
