"""What became of a posted form. It is stored, and the page that the browser is sent to shows it."""

import time

import attrs
from cattrs.preconf.json import make_converter

from gh_address_cr_service.service import Service
from gh_address_cr_service.tables import posts

type Fields = dict[str, list[str]]

_KEEP_SECONDS = 86_400
_converter = make_converter()


@attrs.frozen(kw_only=True)
class Outcome:
    done: str = ""  # What was done.
    sent: str = ""  # The field whose text that used up.
    goal: str = ""  # The page to go to, if it is not the form's own.
    notice: str = ""
    problem: str = ""  # Why nothing was done.
    details: tuple[str, ...] = ()  # Of the problem.
    errors: dict[str, str] = attrs.field(factory=dict)  # By the id of the field.
    question: str = ""
    agreement: str = ""  # What a form sends to say yes to the question.
    focus: str = ""
    status: int = 200
    typed: Fields = attrs.field(factory=dict)
    # The rest is filled in when it is stored.
    person: str = ""
    action: str = ""
    home: str = ""  # The address of the form's own page.
    began: float = 0

    def text(self, field: str, otherwise: str = "") -> str:
        return self.typed.get(field, [otherwise])[0]


def store_outcome(service: Service, key: str, outcome: Outcome) -> None:
    now = time.time()
    with service.database.transaction("posts") as connection:
        connection.execute(posts.delete().where((posts.c.id == key) | (posts.c.created_at < now - _KEEP_SECONDS)))
        connection.execute(posts.insert().values(id=key, outcome=_converter.dumps(outcome), created_at=now))


def load_outcome(service: Service, key: str, person: str) -> Outcome:
    """An empty one, if there is none or it is somebody else's."""
    stored = (_converter.loads(row.outcome, Outcome) for row in service.database.rows(posts.select().filter_by(id=key)))
    return next((outcome for outcome in stored if outcome.person == person), Outcome())
