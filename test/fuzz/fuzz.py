#!/usr/bin/python3
"""Calls every function of the extension with mutated arguments.

Fails on a crash, a hang or an internal error (class XX); any other error is a
proper refusal.  Also fails if a public function accepts no call, since only its checks
would be tried.  Connects by the PG* variables, and works in a database of its own.
The same seed gives the same calls.
"""

import argparse
import collections
import os
import sys
import threading
import time
from dataclasses import dataclass

import psycopg

import corpus
from mutation import Mutator, dumps

TIMEOUT_SECONDS = 20
CALLS_PER_TRANSACTION = 8
TRANSACTIONS_PER_VACUUM = 500
TRIES_TO_BE_ACCEPTED = 300

# Without Citus these can only refuse.
NEED_CITUS = {"distribute_catalog", "distribute_vocabulary"}

PUBLIC_NAMES = """
    SELECT proname FROM pg_proc
    WHERE pronamespace = 'sku_store'::regnamespace
      AND coalesce(obj_description(oid), '') NOT LIKE 'Internal:%'"""

ROUTINES = """
    SELECT proname, prokind = 'p',
           coalesce(proargnames[:pronargs], '{}'),
           array(SELECT format_type(t, NULL) FROM unnest(proargtypes) AS t),
           pronargdefaults
    FROM pg_proc
    WHERE pronamespace = 'sku_store'::regnamespace
      AND prorettype NOT IN ('trigger'::regtype, 'event_trigger'::regtype)
      AND NOT ARRAY['internal'::regtype::oid] && (proargtypes::oid[] || prorettype)
    ORDER BY proname, proargtypes::text"""


class Finding(Exception):
    pass


@dataclass
class Routine:
    name: str
    is_procedure: bool
    names: list
    types: list
    defaults: int

    def statement(self, count):
        arguments = ", ".join(f"%s::{type_}" for type_ in self.types[:count])
        call = f"sku_store.{self.name}({arguments})"
        return f"CALL {call}" if self.is_procedure else f"SELECT {call}::text"


class Fuzzer:
    def __init__(self, connection, seed, prefix):
        self.connection = connection
        self.corpus = corpus.Corpus(connection)
        self.mutator = Mutator(seed, self.corpus.donors)
        rows = connection.execute(ROUTINES)
        self.routines = [Routine(*row) for row in rows if row[0].startswith(prefix)]
        names = self.corpus.column(PUBLIC_NAMES)
        self.public = {name for name in names if name.startswith(prefix)}
        self.share_of_values = 0 if prefix else 0.2
        self.weights = [corpus.WEIGHTS.get(r.name, 1) for r in self.routines]
        self.history = []
        self.last_answer = time.monotonic()
        self.calls = collections.Counter()
        self.accepted = collections.Counter()

    def attempt(self, name, statement, arguments):
        """Whether it was accepted."""
        self.history.append((statement, arguments))
        self.calls[name] += 1
        try:
            with self.connection.transaction():
                self.connection.execute(statement, arguments)
        except psycopg.Error as error:
            state = error.sqlstate or "lost connection"
            if self.connection.broken or state[:2] == "XX" or state == "57014":
                raise Finding(f"{state}: {error}") from error
            return False
        finally:
            self.last_answer = time.monotonic()
        self.accepted[name] += 1
        return True

    def mutated(self, value, type_):
        mutator = self.mutator
        if mutator.chance(0.02):
            return None
        if type_ in corpus.JSON_TYPES:
            return mutator.repeat(mutator.json, value)
        if isinstance(value, (dict, list)) and mutator.chance(0.7):
            return dumps(mutator.repeat(mutator.json, value))
        if value in corpus.CSV_FILES and mutator.chance(0.5):
            return mutator.sheet(value)
        if type_ == "bytea":
            return mutator.repeat(mutator.bytes, value or b"")
        if type_ == "sku_store.search_keys" and mutator.chance(0.9):
            return mutator.repeat(mutator.flip, bytes.fromhex(value)).hex()
        if type_ in corpus.BOUNDARIES:
            return mutator.pick(corpus.BOUNDARIES[type_])
        return mutator.repeat(mutator.text, self.as_text(value, type_) or "")

    @staticmethod
    def as_text(value, type_):
        is_text = isinstance(value, (str, bytes)) and type_ not in corpus.JSON_TYPES
        return value if value is None or is_text else dumps(value)

    def call_routine(self, routine):
        mutator = self.mutator
        count = len(routine.types)
        if mutator.chance(0.3):
            count -= mutator.random.randint(0, routine.defaults)
        names = routine.names or [""] * count
        seeds = self.corpus.arguments(mutator, routine.name, names, routine.types)
        chosen = {mutator.random.randrange(count + 1) for _ in range(2)}
        arguments = []
        for index, (value, type_) in enumerate(zip(seeds[:count], routine.types)):
            if index in chosen and (type_ != "regclass" or mutator.chance(0.3)):
                value = self.mutated(value, type_)
            arguments.append(self.as_text(value, type_))
        self.attempt(routine.name, routine.statement(count), arguments)

    def read_value(self):
        """Tries a type's input function, and then uses what it accepts."""
        type_ = self.mutator.pick(sorted(self.corpus.of_type))
        seed = self.mutator.pick(self.corpus.of_type[type_])
        text = self.as_text(self.mutated(seed, type_), type_)
        if self.attempt(f"{type_} input", f"SELECT %s::{type_}::text::{type_}", [text]):
            for statement in corpus.USES.get(type_, []):
                self.attempt(f"{type_} use", statement, [text])

    def is_covered(self, name):
        return (self.calls if name in NEED_CITUS else self.accepted)[name] > 0

    def cover_public_functions(self):
        """Comes first, so that a short run misses none by chance."""
        for routine in self.routines:
            for _ in range(TRIES_TO_BE_ACCEPTED):
                if routine.name not in self.public or self.is_covered(routine.name):
                    break
                self.history = []
                with self.connection.transaction(force_rollback=True):
                    self.call_routine(routine)
        missed = sorted(name for name in self.public if not self.is_covered(name))
        if missed:
            sys.exit(f"FAILED: corpus.py has no call that works of {', '.join(missed)}")

    def run(self, seconds):
        self.cover_public_functions()
        choices = self.mutator.random.choices
        deadline = time.monotonic() + seconds
        transactions = 0
        while time.monotonic() < deadline:
            self.history = []
            with self.connection.transaction(force_rollback=True):
                for _ in range(CALLS_PER_TRANSACTION):
                    if self.mutator.chance(self.share_of_values):
                        self.read_value()
                    else:
                        self.call_routine(*choices(self.routines, self.weights))
            transactions += 1
            if transactions % TRANSACTIONS_PER_VACUUM == 0:
                self.connection.execute("VACUUM")

    def report(self, finding):
        print(f"FAILED: {finding}\nThe transaction was:", file=sys.stderr)
        for statement, arguments in self.history:
            print(f"  {statement}\n    {arguments!r:.3000}", file=sys.stderr)

    def watch(self):
        """Catches a loop that statement_timeout cannot stop."""
        while time.monotonic() - self.last_answer < 2 * TIMEOUT_SECONDS:
            time.sleep(1)
        self.report("no answer, even after statement_timeout")
        os._exit(1)


def fuzz(connection, options):
    fuzzer = Fuzzer(connection, options.seed, options.only)
    connection.execute(f"SET statement_timeout = '{TIMEOUT_SECONDS}s'")
    threading.Thread(target=fuzzer.watch, daemon=True).start()
    try:
        fuzzer.run(options.seconds)
    except Finding as finding:
        fuzzer.report(finding)
        sys.exit(1)
    if options.verbose:
        for name, calls in sorted(fuzzer.calls.items()):
            print(f"{name:40}{calls:8} calls{fuzzer.accepted[name]:8} accepted")
    print(
        f"seed {options.seed}: {fuzzer.calls.total()} calls"
        f" of {len(fuzzer.calls)} kinds, {fuzzer.accepted.total()} accepted,"
        f" over all {len(fuzzer.public)} public functions;"
        " no crash, hang or internal error"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="the functions that start so")
    parser.add_argument("--verbose", action="store_true", help="count calls by kind")
    options = parser.parse_args()

    # After a failure the database is left, to be looked at.
    database = f"sku_store_fuzz_{os.getpid()}"
    with psycopg.connect(autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {database} ENCODING 'UTF8' TEMPLATE template0")
        with psycopg.connect(dbname=database, autocommit=True) as connection:
            fuzz(connection, options)
        admin.execute(f"DROP DATABASE {database}")


if __name__ == "__main__":
    main()
