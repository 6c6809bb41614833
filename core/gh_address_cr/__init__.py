"""Handle a pull request's review feedback, and prove that you did.

Every command imports this module, so it holds only what a plugin's entry point needs.
The rest of the public API is in `gh_address_cr.api`.
"""

import pluggy

__version__ = "5.0.0"
__all__ = ["API_VERSION", "PROGRAM", "__version__", "hookimpl"]

API_VERSION = 1
PROGRAM = "gh-address-cr"
hookimpl = pluggy.HookimplMarker("gh_address_cr")
