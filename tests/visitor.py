"""Uses the dashboard over HTTP, as a browser with no JavaScript would."""

import re
from html.parser import HTMLParser
from urllib.parse import urljoin

import requests


class Visitor(requests.Session):
    def __init__(self, url):
        super().__init__()
        self.url, self.trust_env = url, False

    def open(self, path, **more):
        return self.get(self.url + path, timeout=60, **more)

    def submit(self, path, headers=None, **fields):
        csrf = re.search(r'name="csrf" value="(\w+)"', self.open("/").text)[1]
        return self.post(self.url + path, {"csrf": csrf} | fields, headers=headers, timeout=60)

    def page(self, path):
        return Page(self, self.open(path))


class Page(HTMLParser):
    """`words` is its text, and `value` and `error` go by a field's id."""

    def __init__(self, visitor, answer):
        super().__init__()
        self.visitor, self.answer, self.status = visitor, answer, answer.status_code
        self._tags, self._form, self._open = [], None, {}
        self.feed(answer.text)
        self.words = " ".join(self._find(tag="main")["text"].split())

    def value(self, id):
        return _value(self._find(id=id))

    def error(self, id):
        assert f"{id}-error" in self._find(id=id)["aria-describedby"].split()
        return self._find(id=f"{id}-error")["text"].strip()

    def link(self, words):
        return self._find(tag="a", text=words)["href"]

    def press(self, words, typed=None, **more):
        """Presses the first button with these words, after typing into the fields with these ids."""
        button, typed = self._find(tag="button", text=words), (typed or {}) | more
        form, fields = button["form"], [(button["name"], button["value"])] if "name" in button else []
        for each in self._tags:
            if each["form"] is form and "name" in each and each["tag"] != "button":
                value = typed.pop(each["id"]) if each.get("id") in typed else _value(each)
                fields += [] if value is None else [(each["name"], value)]
        assert not typed, "The form has no such field."
        address = urljoin(self.answer.url, button.get("formaction", form["action"]))
        how = {"data" if form.get("method") == "post" else "params": fields}
        return Page(self.visitor, self.visitor.request(form.get("method", "get"), address, timeout=60, **how))

    def handle_starttag(self, tag, attributes):
        self._tags.append(element := dict(attributes) | {"tag": tag, "text": "", "form": self._form})
        if tag == "form":
            self._form = element
        elif (
            tag == "option"
            and "select" in self._open
            and ("selected" in element or "value" not in self._open["select"])
        ):
            self._open["select"]["value"] = element.get("value")
        elif tag in ("main", "a", "p", "button", "textarea", "select"):
            self._open[tag] = element

    def handle_endtag(self, tag):
        self._open.pop(tag, None)
        self.handle_data(" " * (tag in ("dt", "code")))

    def handle_data(self, data):
        for element in self._open.values():
            element["text"] += data

    def _find(self, **wanted):
        found = [each for each in self._tags if wanted.items() <= (each | {"text": each["text"].strip()}).items()]
        assert found, f"No {wanted} in: {' '.join(self.answer.text.split())}"
        return found[0]


def _value(field):
    if field["tag"] == "textarea":
        return field["text"].removeprefix("\n")
    return ("on" if "checked" in field else None) if field.get("type") == "checkbox" else field.get("value", "")
