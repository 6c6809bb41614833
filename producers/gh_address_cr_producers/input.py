"""The producer behind `--input`."""

from gh_address_cr import PROGRAM
from gh_address_cr.api import Context, Report, ReviewRequest, bad_input
from gh_address_cr_producers.formats import parse


class InputProducer:
    name = "input"
    reads_work_tree = True

    def __init__(self, context: Context) -> None:
        self._context = context

    def produce(self, request: ReviewRequest) -> Report:
        data = request.options.get("data")
        if data is None:
            remedy = f"Use `{PROGRAM} review --input FILE`, or `--input -` for standard input."
            raise bad_input("MISSING_FINDINGS_INPUT", "The `input` producer was given no file.", remedy)
        name, pattern = request.options.get("format"), request.options.get("pattern")
        _, report = parse(data, name, request.root, self._context.cwd, pattern=pattern, plugins=self._context.formats())
        return report
