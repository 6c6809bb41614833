"""Reads what a tool printed, as `--input` does."""

import json

import pytest

from gh_address_cr.api import Failure
from gh_address_cr_producers.formats import parse


class Project:
    """A folder in which a tool has run."""

    def __init__(self, root):
        self.root = root

    def write(self, files):
        for path, text in files.items():
            (self.root / path).parent.mkdir(parents=True, exist_ok=True)
            (self.root / path).write_bytes(text.encode())

    def report(self, data, name=None, cwd=""):
        if not isinstance(data, bytes):
            data = (data if isinstance(data, str) else json.dumps(data)).encode()
        return parse(data, name, self.root, self.root / cwd)[1]

    def findings(self, *args, **more):
        return self.report(*args, **more).findings

    def places(self, *args, **more):
        return [(found.path, found.line, found.end_line) for found in self.findings(*args, **more)]

    def refusal(self, *args):
        with pytest.raises(Failure) as raised:
            self.report(*args)
        assert (raised.value.code, raised.value.exit_code) == ("INVALID_FINDINGS_INPUT", 2)
        assert raised.value.remedy
        return str(raised.value)
