"""GitLab runs a line such as `/approve` with the token's rights, in any note or description."""

import re


def disarmed(text: str) -> str:
    """*text* with no command in column 0. Code blocks too, since releases differ on where those end."""
    text = text.replace("\r", "")  # GitLab does so before it looks.
    # A space shows nowhere but in code. At the very start it could be trimmed, so a backslash stands there.
    return re.sub(r"(?m)^(?=/\w+(?!\S))", lambda found: " " if found.start() else "\\", text)
