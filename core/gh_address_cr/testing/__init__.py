"""A pytest fixture and conformance suites for plugin authors. See plugins.md."""

import pytest

pytest.register_assert_rewrite(*(f"{__name__}.{suite}" for suite in ("producers", "providers", "sinks")))

from gh_address_cr.testing.producers import ProducerSuite  # noqa: E402
from gh_address_cr.testing.providers import ProviderSuite  # noqa: E402
from gh_address_cr.testing.scratch import Sandbox, sandbox  # noqa: E402
from gh_address_cr.testing.sinks import SinkSuite  # noqa: E402

__all__ = ["ProducerSuite", "ProviderSuite", "Sandbox", "SinkSuite", "sandbox"]
