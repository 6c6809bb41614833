"""The reference pages against the code, and shell completion."""

import ast
import re
import subprocess
import sys
from collections import defaultdict

import pytest

from gh_address_cr.model.reasons import Reason
from harness import ROOT, Terminal

FOLDERS = ("core", "providers", "sinks", "producers", "service")
SOURCES = [file for folder in FOLDERS for file in (ROOT / folder).rglob("*.py") if file.parent.name != "testing"]
CODE_NAMES = {"code", "reason_code", "opening_code", "missing"}
CODE = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+"


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None) or getattr(node, "value", None)


def signatures(trees):
    """The positional parameters of each function and class, by its name."""
    known = defaultdict(list)
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.FunctionDef):
            known[node.name].append([each.arg for each in node.args.args if each.arg != "self"])
        elif isinstance(node, ast.ClassDef):
            known[node.name].append([each.target.id for each in node.body if isinstance(each, ast.AnnAssign)])
    return known | {name: [["code"]] for name in ("Failure", "UnknownOutcome")}


def bindings(node, known):
    """Each name that *node* gives a value to, with that value."""
    if isinstance(node, ast.Call):
        yield from ((each.arg, each.value) for each in node.keywords)
        for names in known.get(str(name_of(node.func)), ()):
            yield from zip(names, node.args, strict=False)
    elif isinstance(node, ast.Dict):
        yield from zip(map(name_of, node.keys), node.values, strict=True)
    elif isinstance(node, ast.Assign):
        names, values = (getattr(side, "elts", [side]) for side in (node.targets[0], node.value))
        yield from zip(map(name_of, names), values, strict=False)


def codes_in_source():
    trees = [ast.parse(file.read_bytes()) for file in SOURCES]
    known = signatures(trees)
    for tree in trees:
        constants = {name: value for node in tree.body for name, value in bindings(node, {})}
        values = (value for node in ast.walk(tree) for name, value in bindings(node, known) if name in CODE_NAMES)
        for part in (part for value in values for part in ast.walk(value)):
            text = getattr(constants.get(getattr(part, "id", ""), part), "value", None)
            yield from [text] if isinstance(text, str) and re.fullmatch(CODE, text) else ()


def test_every_reason_code_in_the_source_is_explained():
    codes = {*codes_in_source(), *(reason.code for reason in Reason)}
    assert len(codes) > 150
    assert sorted(code for code in codes if f"`{code}`" not in page("reason-codes.md")) == []


def test_every_explained_code_is_in_the_source():
    source = "".join(file.read_text(encoding="utf-8") for file in SOURCES)
    composed = tuple(re.findall(r'f"([A-Z_]+_)\{', source))
    listed = re.findall(rf"`({CODE})`", "".join(re.findall(r"^\| `.*? \|", page("reason-codes.md"), re.M)))
    assert [code for code in listed if f'"{code}"' not in source and not code.startswith(composed)] == []


def test_the_schemas_and_the_command_page_are_current():
    done = subprocess.run([sys.executable, ROOT / "scripts/build_references.py", "--check"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_every_command_has_an_example_of_itself_in_its_help():
    sections = re.findall(r"^###? (?!Shell)(.+)\n(?s:.*?)```sh\n((?s:.*?))```", page("commands.md"), re.M)
    assert len(sections) > 40
    assert [name for name, example in sections if f"gh-address-cr {name}" not in example] == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("fin", "final-gate findings"),
        ("agent cl", "classify"),
        ("review --filter a", "added"),
        ("review --model-b", "--model-base-url"),
        ("comm", "command-session comment"),
    ],
)
def test_bash_completes_commands_flags_and_those_of_plugins(tmp_path, typed, offered):
    (setup,) = re.findall(r"\| bash \| `(.+?)`", page("commands.md"))
    words = f"COMP_WORDS=(gh-address-cr {typed}); COMP_CWORD={len(typed.split())}"
    script = f'{setup}; {words}; _gh_address_cr_completion gh-address-cr; echo "${{COMPREPLY[@]}}"'
    done = subprocess.run(["bash", "-c", script], env=Terminal(tmp_path, tmp_path).env, capture_output=True, text=True)
    assert (done.stdout.strip(), done.stderr) == (offered, "")
