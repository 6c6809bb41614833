"""Makes the tables, or brings those of an earlier release up to date, in the caller's transaction."""

import sqlalchemy as sa
from sqlalchemy.schema import CreateColumn

from gh_address_cr.api import Failure, FailureKind
from gh_address_cr_service.tables import FINISHED, VERSION, metadata, pulls, version

# What each version does to the rows, once its tables and columns are there.
_STEPS = {
    2: pulls.update()
    .where(pulls.c.state.in_(FINISHED))
    .values(outcome=pulls.c.state, reviewed_head=pulls.c.head, reviewed_at=pulls.c.updated_at),
}


def migrate(connection: sa.Connection) -> None:
    version.create(connection, checkfirst=True)
    found = connection.scalar(sa.select(version)) or 0
    if found > VERSION:
        message = f"The database has version {found}, and this release reads up to {VERSION}."
        remedy = "Upgrade gh-address-cr."
        raise Failure("DATABASE_TOO_NEW", message, remedy, kind=FailureKind.SET_UP, waiting_on="database")
    if found == VERSION:
        return
    metadata.create_all(connection)
    _add_columns(connection)
    for number, step in _STEPS.items():
        if number > found:
            connection.execute(step)
    connection.execute(version.delete())
    connection.execute(version.insert().values(version=VERSION))


def _add_columns(connection: sa.Connection) -> None:
    inspector = sa.inspect(connection)
    for table in metadata.sorted_tables:
        present = {column["name"] for column in inspector.get_columns(table.name)}
        for column in table.columns:
            if column.name not in present:
                connection.exec_driver_sql(f"ALTER TABLE {table.name} ADD {CreateColumn(column).compile(connection)}")
