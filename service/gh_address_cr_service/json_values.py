"""How a time and a pull request's number are written in JSON."""

import re
import time


def json_number(number: str) -> int | str:
    """A pull request's number is any text, and in JSON an integer where it is just that."""
    return int(number) if re.fullmatch("[1-9][0-9]{0,14}", number) else number


def moment(seconds: float) -> str | None:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds)) if seconds else None
