"""An input, decoded once."""

import io
import json
import re
from functools import cached_property

from gh_address_cr_producers.formats.fields import invalid, packed

_BLANK = re.compile(r"[\s\ufeff]*")
_FENCED_JSON = re.compile(r"\s*```jsonl?(\n.*)\n```\s*", re.S | re.I)  # As a model hands it over.


class Document:
    def __init__(self, data: bytes) -> None:
        try:
            self.text = io.TextIOWrapper(io.BytesIO(data), encoding=json.detect_encoding(data)).read()
        except UnicodeError as error:
            raise invalid(f"The input is not UTF-8 or UTF-16 text: {error}.", "Save it as UTF-8.") from error
        if (fenced := _FENCED_JSON.fullmatch(self.text)) and "\n```" not in fenced[1]:
            self.text = fenced[1]

    @cached_property
    def values(self) -> list[object]:
        """The JSON values: one for a document, and one a line for JSON Lines."""
        decoder, values, position = json.JSONDecoder(object_hook=packed), [], 0
        try:
            while (blank := _BLANK.match(self.text, position)) and blank.end() < len(self.text):
                value, position = decoder.raw_decode(self.text, blank.end())
                values.append(value)
        except RecursionError:
            raise invalid("The JSON is nested too deeply.", "Send a flat list of findings.") from None
        except ValueError as error:
            remedy = "Correct it there. If it was cut short or mixed with log lines, save the tool's stdout alone."
            raise invalid(f"The input is not valid JSON: {error}.", remedy) from error
        return values
