"""Reports every bad line of an input at once, so that one more try is enough."""

from collections.abc import Sequence

from gh_address_cr.support.errors import Failure

_MOST_CHARACTERS = 12_000


def together(faults: Sequence[Failure]) -> Failure:
    """One failure with the code of the first. Each remedy is given once, after the first line that needs it."""
    first = faults[0]
    if len(faults) == 1:
        return first
    lines, said, room = [], {""}, _MOST_CHARACTERS
    for fault in faults:
        advice = " ".join(filter(None, (fault.remedy, fault.command and f"Run: {fault.command}")))
        lines.append(fault.message if advice in said else f"{fault.message} {advice}")
        said.add(advice)
        if (room := room - len(lines[-1])) < 0:
            break
    if left := len(faults) - len(lines):
        lines.append(f"{left} more are bad too.")
    return first.but(message="\n".join(("Nothing was accepted.", *lines)), remedy="", command=None)
