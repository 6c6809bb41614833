"""Makes docs/api.md from the public modules' signatures, docstrings and field comments. It imports none of them."""

import ast
import io
import textwrap
import tokenize
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

CORE = Path(__file__).resolve().parent.parent / "core"
PUBLIC_MODULES = ("gh_address_cr.api", "gh_address_cr.cli.kit", "gh_address_cr.testing")
# By the package that defines a name, in the order of the page.
TOPICS = {
    "session": "Sessions and listings",
    "answer": "Answering",
    "publish": "Publishing",
    "review": "Reviewing",
    "prove": "The gate and waiting",
    "policy": "Demands and verdicts",
    "model": "Records",
    "plugins": "Protocols for plugins",
    "forge": "The forge kit",
    "output": "Printing results",
    "ledger": "The ledger",
    "support": "Failures, git, processes and text",
    "cli": "`gh_address_cr.cli.kit`",
    "testing": "`gh_address_cr.testing`",
}
INTRODUCTION = """\
# API reference

<!-- Written by scripts/build_references.py from the source's signatures, docstrings and comments. -->

This page lists every public name, with its fields and methods. [Plugins](../plugins.md) teaches how to use them, and
the [glossary](glossary.md) explains the terms. Import a name from `gh_address_cr.api`, unless its section names another
module. A type that has no entry here is one that you receive and pass on.
"""


class Module(NamedTuple):
    tree: ast.Module
    comments: dict[int, tokenize.TokenInfo]  # By line.


class Member(NamedTuple):
    name: str
    code: str
    about: str


class Entry(NamedTuple):
    name: str
    room: str
    code: str
    about: str
    fields: tuple[Member, ...] = ()
    methods: tuple[Member, ...] = ()


@cache
def parse(module_name):
    path = CORE.joinpath(*module_name.split("."))
    text = (path / "__init__.py" if path.is_dir() else path.with_suffix(".py")).read_text(encoding="utf-8")
    tokens = tokenize.generate_tokens(io.StringIO(text).readline)
    return Module(ast.parse(text), {token.start[0]: token for token in tokens if token.type == tokenize.COMMENT})


def name_of(node):
    """The name that a statement defines, in its module or on `self`."""
    match node:
        case ast.ClassDef(name) | ast.FunctionDef(name) | ast.TypeAlias(ast.Name(name)):
            return name
        case ast.Assign([target]) | ast.AnnAssign(target):
            return ast.unparse(target).removeprefix("self.")
    return ""


def find(module_name, name):
    """The module that defines *name*, and the statement that does."""
    for node in parse(module_name).tree.body:
        if name_of(node) == name:
            return module_name, node
        if isinstance(node, ast.ImportFrom) and name in (each.name for each in node.names):
            return find(node.module, name)
    raise LookupError(f"{module_name} has no {name}.")


def about(module, node):
    """Its docstring, or else the comments just above it and at its end."""
    if isinstance(node, ast.ClassDef | ast.FunctionDef):
        return ast.get_docstring(node) or ""
    first = node.lineno
    while (above := module.comments.get(first - 1)) and above.line.lstrip().startswith("#"):
        first -= 1
    comments = (module.comments[line] for line in range(first, node.end_lineno + 1) if line in module.comments)
    return " ".join(comment.string.lstrip("# ") for comment in comments)


def signature(function, name=None):
    arguments = ast.unparse(function.args).removeprefix("self").removeprefix("cls").removeprefix(", ")
    result = f" -> {ast.unparse(function.returns)}" if function.returns and not name else ""
    return f"{name or function.name}({arguments}){result}"


def field_code(node):
    """Its type and default, as a caller would give them."""
    value = node.value
    if isinstance(value, ast.Call) and ast.unparse(value.func) == "attrs.field":
        given = {each.arg: each.value for each in value.keywords}
        value = ast.Call(given["factory"], [], []) if "factory" in given else given.get("default")
    kind = f": {ast.unparse(node.annotation)}" if isinstance(node, ast.AnnAssign) else ""
    return name_of(node) + kind + (f" = {ast.unparse(value)}" if value else "")


def members(module, definition):
    """The fields and the methods of a class. Properties, and what `__init__` sets, count as fields."""
    fields, methods = [], []
    for node in definition.body:
        name, text = name_of(node), about(module, node)
        if name == "__init__":
            fields += attributes(module, node)
        elif not name or name.startswith("_"):
            continue
        elif not isinstance(node, ast.FunctionDef):
            fields.append(Member(name, field_code(node), text))
        elif any("property" in ast.unparse(each) for each in node.decorator_list):
            fields.append(Member(name, f"{name}: {ast.unparse(node.returns)}", f"{text} (Computed.)".strip()))
        elif name.startswith("test_"):
            methods.append(Member(name, name, text or "A test that the suite runs."))
        else:
            methods.append(Member(name, signature(node), text))
    return tuple(fields), tuple(methods)


def attributes(module, initializer):
    """What it sets on `self`. A parameter that is kept as it is keeps its type."""
    given = {node.arg: node.annotation for node in ast.walk(initializer.args) if isinstance(node, ast.arg)}
    for node in initializer.body:
        for target, value in assignments(node):
            match target:
                case ast.Attribute(ast.Name("self"), name) if not name.startswith("_"):
                    kind = getattr(node, "annotation", None) or given.get(ast.unparse(value))
                    yield Member(name, f"{name}: {ast.unparse(kind)}" if kind else name, about(module, node))


def assignments(node):
    match node:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)):
            return zip(targets, values, strict=True)
        case ast.Assign([target], value) | ast.AnnAssign(target, value=value):
            return [(target, value)]
    return []


def entry(public_module, name):
    module_name, node = find(public_module, name)
    module, room = parse(module_name), module_name.split(".")[1]
    if isinstance(node, ast.FunctionDef):
        return Entry(name, room, f"def {signature(node)}", about(module, node))
    if not isinstance(node, ast.ClassDef):
        return Entry(name, room, ast.unparse(node), about(module, node))
    code = f"class {name}({', '.join(map(ast.unparse, node.bases))})".removesuffix("()")
    calls = (f"\n{signature(each, name)}" for each in node.body if name_of(each) == "__init__")
    return Entry(name, room, code + "".join(calls), about(module, node), *members(module, node))


def entries():
    names = {module: ast.literal_eval(find(module, "__all__")[1].value) for module in PUBLIC_MODULES}
    return [entry(module, name) for module in PUBLIC_MODULES for name in names[module]]


def table(heading, rows):
    cells = ([" ".join(cell.split()).replace("|", "\\|") for cell in (row.code, row.about)] for row in rows)
    return "\n".join((f"| {heading} | |", "|---|---|", *(f"| `{code}` | {text} |" for code, text in cells)))


def section(entry):
    lines = (textwrap.fill(line, 110, subsequent_indent="    ") for line in entry.code.splitlines())
    tables = (table(heading, rows) for heading, rows in (("Field", entry.fields), ("Method", entry.methods)) if rows)
    return "\n\n".join((f"### {entry.name}", "\n".join(("```py", *lines, "```")), entry.about, *tables)) + "\n"


def api_page():
    rooms = defaultdict(list)
    for each in entries():
        rooms[TOPICS[each.room]].append(each)
    parts = [INTRODUCTION]
    for topic in TOPICS.values():
        parts += (f"## {topic}\n", *map(section, rooms[topic]))
    return "\n".join(parts)
