#!/usr/bin/python3
"""Records a real MongoDB's answers to the seeded filters and updates.

Needs mongod and pymongo.  Starts a throwaway server on a private socket.
"""

import argparse
import collections
import contextlib
import json
import subprocess
import tempfile
import urllib.parse

import pymongo
from bson import json_util

import cases
import extended
import patterns
import recording

# Cases whose answer says little are kept, but only this many of each kind.
MAX_DULL = 60


def to_mongo(value):
    """Hides what jsonb does not have: an order of keys, and types of numbers."""
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (len(key.encode()), key.encode()))
        return {key: to_mongo(value[key]) for key in keys}
    if isinstance(value, list):
        return [to_mongo(element) for element in value]
    return float(value) if type(value) is int else value


def from_mongo(value):
    if isinstance(value, dict):
        return {key: from_mongo(member) for key, member in value.items()}
    if isinstance(value, list):
        return [from_mongo(element) for element in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value


@contextlib.contextmanager
def throwaway_server(mongod):
    with tempfile.TemporaryDirectory() as directory:
        socket = f"{directory}/mongod.sock"
        options = ["--dbpath", directory, "--bind_ip", socket, "--nounixsocket"]
        with subprocess.Popen([mongod, *options], stdout=subprocess.DEVNULL) as server:
            try:
                uri = f"mongodb://{urllib.parse.quote(socket, safe='')}"
                with pymongo.MongoClient(uri) as client:
                    yield client
            finally:
                server.terminate()


class Recorder:
    def __init__(self, client, seed):
        self.cases = cases.Cases(seed)
        self.products = self.cases.products
        self.collection = client.shop.products
        self.collection.insert_many(to_mongo(self.products))
        self.texts = [{"_id": n, "a": text} for n, text in enumerate(patterns.TEXTS)]
        client.shop.texts.insert_many(self.texts)
        self.stored = {doc["_id"]: doc for doc in self.collection.find()}

    def filter_row(self, filter_):
        try:
            ids = {doc["_id"] for doc in self.collection.find(to_mongo(filter_))}
        except pymongo.errors.OperationFailure:
            return [filter_, None]
        return [filter_, recording.mask(self.products, ids)]

    def pattern_row(self, condition):
        found = self.collection.database.texts.find({"a": condition})
        try:
            ids = {doc["_id"] for doc in found}
        except pymongo.errors.OperationFailure:
            return [condition, None]
        return [condition, recording.mask(self.texts, ids)]

    def random_pattern(self):
        row = self.pattern_row(patterns.condition(self.cases))
        everything = f"{2 ** len(self.texts) - 1:x}"
        return row, str(row[-1]) if row[-1] in (None, "0", everything) else None

    def changes_undone(self):
        after = {doc["_id"]: doc for doc in self.collection.find()}
        changes = list(recording.changes(self.stored, after))
        for id_ in {path[0] for path, *_ in changes}:
            self.collection.replace_one({"_id": id_}, self.stored[id_])
        return from_mongo(changes)

    def update_row(self, call, filter_, update, array_filters):
        try:
            result = getattr(self.collection, call)(
                to_mongo(filter_),
                to_mongo(update),
                array_filters=to_mongo(array_filters),
            )
            counts = [result.matched_count, result.modified_count]
        except pymongo.errors.OperationFailure:
            counts = None
        changes = self.changes_undone()
        return [call, filter_, update, array_filters, counts and [*counts, changes]]

    def random_filter(self):
        row = self.filter_row(self.cases.filter())
        everything = f"{2 ** len(self.products) - 1:x}"
        return row, str(row[-1]) if row[-1] in (None, "0", everything) else None

    def random_update(self):
        call = self.cases.pick(["update_one", "update_many"])
        row = self.update_row(call, *self.cases.update())
        if row[-1] is None:
            return row, "error"
        return row, f"matched {min(row[-1][0], 1)}" if row[-1][1] == 0 else None


def extended_rows(collection, seed, count):
    """The products, and then each call with its answer."""

    def typed(value):
        return json_util.loads(json.dumps(value))

    source = extended.Extended(cases.Cases(seed))
    collection.insert_many(typed(source.products))
    yield source.products
    for _ in range(count // 2):
        filter_, sort = source.find()
        found = collection.find(typed(filter_)).sort([*sort.items(), ("_id", 1)])
        yield ["find", filter_, sort, [doc["_id"] for doc in found]]

        filter_, update = source.update()
        before = collection.find_one_and_update(filter_, typed(update))
        after = collection.find_one_and_replace(filter_, before)
        changes = recording.changes(*map(extended.comparable, (before, after)))
        yield ["update", filter_, update, from_mongo(list(changes))]


def collect(rows, count, make):
    """Fills rows from make(), which returns a row and its kind of dullness."""
    dull = collections.Counter()
    seen = set()
    limit = MAX_DULL * max(count // 600, 1)
    while len(rows) < count:
        row, kind = make()
        dull[kind] += 1
        if (kind is None or dull[kind] <= limit) and repr(row) not in seen:
            seen.add(repr(row))
            rows.append(row)
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mongod", default="mongod")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--filters", type=int, default=1200)
    parser.add_argument("--updates", type=int, default=900)
    parser.add_argument("--patterns", type=int, default=600)
    parser.add_argument("--extended", type=int, default=400)
    options = parser.parse_args()

    with throwaway_server(options.mongod) as client:
        recorder = Recorder(client, options.seed)
        filters = [recorder.filter_row(case) for case in cases.MALFORMED_FILTERS]
        updates = [
            recorder.update_row("update_one", {"_id": "p00"}, *case)
            for case in cases.MALFORMED_UPDATES
        ]
        collect(filters, options.filters, recorder.random_filter)
        collect(updates, options.updates, recorder.random_update)
        regexes = [recorder.pattern_row({"$regex": text}) for text in patterns.FIXED]
        collect(regexes, options.patterns, recorder.random_pattern)
        rows = extended_rows(client.shop.extended, options.seed, options.extended)
        recording.write("extended", rows)
        recording.write("server", [{"version": client.server_info()["version"]}])
    recording.write("products", recorder.products)
    recording.write("filters", filters)
    recording.write("updates", updates)
    recording.write("patterns", regexes)


if __name__ == "__main__":
    main()
