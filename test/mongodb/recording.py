"""The files that hold MongoDB's answers.

products.jsonl has a product a line.  filters.jsonl has [filter, answer], where
the answer is a hexadecimal mask of the matching products' line numbers.
updates.jsonl has [call, filter, update, array filters, answer], where the answer
is [matched, modified, changes].  patterns.jsonl has [condition, mask of the texts
in patterns.py].  An answer is null if MongoDB gave an error.  extended.jsonl has its
products, and then ["find", filter, sort, ids] and ["update", filter, update, changes].
"""

import json
from pathlib import Path

DIRECTORY = Path(__file__).parent


def read(name):
    with open(DIRECTORY / f"{name}.jsonl", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def write(name, rows):
    with open(DIRECTORY / f"{name}.jsonl", "w", encoding="utf-8") as file:
        for row in rows:
            print(json.dumps(row, separators=(",", ":"), ensure_ascii=False), file=file)


def mask(products, ids):
    return f"{sum(1 << n for n, doc in enumerate(products) if doc['_id'] in ids):x}"


def changes(before, after, path=()):
    """Yields [path, value] for each value that is new, and [path] for each gone."""
    if before == after and repr(before) == repr(after):
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for key in sorted(before.keys() | after.keys()):
            if key not in after:
                yield [[*path, key]]
            elif key not in before:
                yield [[*path, key], after[key]]
            else:
                yield from changes(before[key], after[key], (*path, key))
    elif type(before) is type(after) is list and len(before) == len(after):
        for index, pair in enumerate(zip(before, after)):
            yield from changes(*pair, (*path, index))
    elif before != after or isinstance(before, bool) != isinstance(after, bool):
        yield [list(path), after]


def apply_changes(document, recorded):
    for path, *value in recorded:
        parent = document
        for step in path[:-1]:
            parent = parent[step]
        if value:
            parent[path[-1]] = value[0]
        else:
            del parent[path[-1]]
