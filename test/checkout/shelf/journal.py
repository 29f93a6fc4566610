"""Makes calls from several clients, and learns in what order they took effect.

Each call notes its answer in a table before it commits, while it still has its locks.
So calls that met on a product are in their true order there, and after a crash the
table tells whether a call happened.
"""

import json
import time
from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any

from model import Json
from psycopg import pq

OUTAGE_SECONDS = 180
SUCCESSES = {"ok", "unchanged", "created", "updated"}


def check(condition: object, *evidence: object) -> None:
    if not condition:
        raise AssertionError(*evidence)


def literal(value: object) -> str:
    if value is None:
        return "NULL"
    if isinstance(value, int):
        return str(value)
    text = value if isinstance(value, str) else json.dumps(value)
    return "'" + text.replace("'", "''") + "'"


def select(function: str, *args: object) -> str:
    return f"SELECT * FROM sku_store.{function}({', '.join(map(literal, args))})"


@dataclass
class Answer:
    """The rows of a query, or the SQLSTATE with which it failed."""

    rows: list[Json] = field(default_factory=list)
    error: str | None = None
    message: str = ""
    turn: int = 0
    alone: bool = False

    @property
    def outcome(self) -> str:
        if self.error or not self.rows:
            return self.error or "no row"
        return str(self.rows[0].get("outcome", "ok"))

    def succeeded(self, *causes: tuple[str, bool | None]) -> bool:
        """Judges the outcome by the causes for refusing; None is one that may hold.

        A refusal takes no lock, so it has no place in the order of the calls.  Its
        cause is checked only when it ran alone.
        """
        if self.outcome in SUCCESSES:
            check(not any(holds for _, holds in causes), "not refused", self, causes)
            return True
        check(
            any(
                self.outcome in outcomes.split("|")
                and (holds is not False or not self.alone)
                for outcomes, holds in causes
            ),
            "refused without cause", self, causes,
        )
        return False


# An action plans a call and yields its statements, of which the last returns rows.
# It gets the answer when the model has reached that point, and acts on it.
Action = Generator[str, Answer, None]


class Client:
    def __init__(self, outages: bool) -> None:
        self.outages = outages
        self.unanswered = 0
        self.connect()

    def connect(self) -> None:
        self.connection = pq.PGconn.connect(b"")
        self.connection.notice_handler = lambda _: None

    def attempt(self, sql: str) -> Any:
        """The one JSON value that the SQL returns, or None if the server was lost."""
        if self.connection.status == pq.ConnStatus.OK:
            result = self.connection.exec_(sql.encode())
            if result.status == pq.ExecStatus.TUPLES_OK:
                return json.loads(result.get_value(0, 0) or "")
            state = (result.error_field(pq.DiagnosticField.SQLSTATE) or b"08").decode()
            if not state.startswith(("08", "57P")):
                return {"error": state, "message": result.error_message.decode()}
        check(self.outages, self.connection.error_message)
        self.unanswered += 1
        time.sleep(0.05)
        self.connect()
        return None

    def read(self, sql: str) -> Any:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while (value := self.attempt(sql)) is None:
            check(time.monotonic() < deadline, "the server has not come back")
        return value

    def call(self, key: str, sql: str) -> Answer:
        before, separator, query = sql.rpartition(";\n")
        entry = "json_build_object('turn', turn, 'rows', rows)"
        noted = f"""{before}{separator}
            WITH answer AS MATERIALIZED ({query})
            INSERT INTO shelf_journal (key, rows)
            SELECT '{key}', coalesce(json_agg(answer), '[]') FROM answer
            RETURNING {entry}"""
        lookup = f"""
            SELECT coalesce(
                (SELECT {entry} FROM shelf_journal WHERE key = '{key}'), 'false')"""
        while not (answer := self.attempt(noted) or self.read(lookup)):
            pass
        return Answer(**answer)
