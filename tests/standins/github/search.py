"""Searching issues and pull requests, for both APIs."""

import re

from .state import Issue, Pull, World

_ANY_OF = ("repo", "org", "user", "author")  # given twice in a plain search, either may match


def search(world: World, viewer: str, query: str, *, advanced: bool) -> list[Issue]:
    """Newest first, unless `sort:` says otherwise. Only an advanced search knows OR and parentheses."""
    words = re.findall(r'[()]|(?:"[^"]*"|[^\s()"])+', query)
    if not advanced and {"OR", "(", ")"} & set(words):
        return []

    def plain(item: Issue) -> bool:
        groups: dict[str, list[bool]] = {}
        for word in words:
            key = word.partition(":")[0]
            groups.setdefault(key if key in _ANY_OF else word, []).append(_matches(item, word, viewer))
        return all(map(any, groups.values()))

    items = (i for repo in world.repos.values() for i in repo.items.values())
    found = [i for i in items if (_either(i, list(words), viewer) if advanced else plain(i))]
    order = next((w for w in words if w.startswith("sort:")), "")
    if "updated" in order:
        found.sort(key=lambda i: i.updated_at)
    return (found if order.endswith("-asc") else found[::-1])[:1000]


def _either(item: Issue, words: list[str], viewer: str) -> bool:
    """Consumes `words` up to the closing parenthesis."""
    branches = [True]
    while words and (word := words.pop(0)) != ")":
        if word == "OR":
            branches.append(True)
        elif word != "AND":
            branches[-1] &= _either(item, words, viewer) if word == "(" else _matches(item, word, viewer)
    return any(branches)


def _matches(item: Issue, word: str, viewer: str) -> bool:
    if word.startswith("-") and ":" in word:
        return not _matches(item, word[1:], viewer)
    word = word.replace('"', "").lower()
    key, _, value = word.partition(":")
    login = viewer.lower() if value == "@me" else f"{value[4:]}[bot]" if value.startswith("app/") else value
    pull = item if isinstance(item, Pull) else None
    draft = bool(pull and pull.draft)
    match key if value else "":
        case "is" | "type" | "state":
            state = {item.state.lower(), "open" if item.state == "OPEN" else "closed"}
            return value in state | {"pr" if pull else "issue", "draft" if draft else ""}
        case "author":
            return login == (item.author or "").lower()
        case "review-requested" | "user-review-requested":
            return bool(pull) and login in map(str.lower, pull.review_requests)
        case "repo":
            return value == item.repo.name.lower()
        case "org" | "user":
            return login == item.repo.name.lower().partition("/")[0]
        case "label":
            return value in map(str.lower, item.labels)
        case "draft":
            return draft == (value == "true")
        case "archived":
            return value == "false"
        case "sort" | "in":
            return True
    return word in f"{item.title}\n{item.body}".lower()
