"""docs/api.md against the modules themselves, which its generator never imports."""

import importlib
import inspect
import re

import attrs
import pytest

from harness import ROOT

PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")
SECTIONS = dict(re.findall(r"^### (\w+)\n(.*?)(?=^##|\Z)", PAGE, re.M | re.S))


def own_members(thing):
    if not inspect.isclass(thing):
        return set()
    fields = attrs.fields_dict(thing) if attrs.has(thing) else {}
    return {name for name in (*vars(thing), *fields) if not name.startswith("_")}


@pytest.mark.parametrize("module_name", ["api", "cli.kit", "testing"])
def test_every_public_name_field_and_method_is_listed(module_name):
    module = importlib.import_module(f"gh_address_cr.{module_name}")
    assert [name for name in module.__all__ if name not in SECTIONS] == []
    members = ((name, member) for name in module.__all__ for member in own_members(getattr(module, name)))
    assert [(name, member) for name, member in members if not re.search(rf"\| `{member}\b", SECTIONS[name])] == []


def test_every_name_and_method_says_what_it_is_for():
    assert [name for name, text in SECTIONS.items() if not re.search(r"\n```\n\n[^\n|]", text)] == []
    assert re.findall(r"^\| `(\w+)\(.*` \|  \|$", PAGE, re.M) == []
