"""Trades on a catalog from several clients, against a model of the physical shelf.

Connects by the PG* variables.  A run has seasons, each with a new catalog and other
options, and a season has rounds.  A round's calls run at once, or now and then one by
one.  The model then judges each answer and follows it, and an audit compares the two.

Prints how often each action had each outcome.  On a failure it prints the season's
statements instead, in the order of their effect, as a script for psql.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, count, product
from random import Random
from typing import NamedTuple

import audit
import buyers
import editors
import owner
import warehouse
from journal import Action, Answer, Client, check, select
from model import LOCATIONS, SIZES, Shop

Plan = Callable[[Shop], Action]

TOGETHER: dict[Plan, float] = {
    buyers.place: 24, buyers.sell: 5, buyers.confirm: 12, buyers.amend: 7,
    buyers.ship: 16, buyers.cancel: 6, buyers.give_back: 7, buyers.repeat: 3,
    buyers.revive: 3,
    warehouse.send_count: 10, warehouse.import_count: 2, warehouse.count_now: 2,
    warehouse.restock: 9, warehouse.adjust: 7, warehouse.set_terms: 2,
    editors.create: 10, editors.delete: 1, editors.add_or_remove_sku: 1,
    editors.rename: 2, editors.save_old_copy: 3, editors.restate: 2, editors.reload: 1,
    editors.delete_and_insert: 1,
}  # fmt: skip
ALONE: dict[Plan, float] = TOGETHER | {
    owner.state_stock: 3, owner.stop_tracking: 2, owner.truncate: 0.4, owner.purge: 0.4,
    owner.choose_shipping: 0.4, owner.open_locations: 0.2,
}  # fmt: skip
SEASONS = list(product([(), LOCATIONS], ["reported", None, "at_sale"]))
CALLS_A_ROUND = 32
SHARE_ALONE = 0.3


class Call(NamedTuple):
    name: str
    action: Action
    key: str
    sql: str


class Season:
    def __init__(self, catalog: str, seed: str, clients: list[Client]) -> None:
        self.shop = Shop(catalog, Random(seed))
        self.clients = clients
        self.tally: Counter[str] = Counter()
        self.script: list[str] = []

    def open(self, number: int) -> None:
        shop = self.shop
        shop.locations, shop.shipping = SEASONS[number % len(SEASONS)]
        parts = shop.random.choice(["NULL", "2"])
        options = dict(ledger=True, shipping=shop.shipping, locations=shop.locations)
        sql = f"""
            CREATE TABLE IF NOT EXISTS shelf_journal (
                turn bigserial, key text, rows json);
            TRUNCATE shelf_journal;
            SELECT sku_store.drop_catalog(catalog)
            FROM to_regclass('{shop.catalog}') AS catalog WHERE catalog IS NOT NULL;
            {select("define_attr", "size", "{" + ",".join(SIZES) + "}")};
            SELECT sku_store.create_catalog('{shop.catalog}', partitions => {parts});
            {select("configure_catalog", shop.catalog, options)}"""
        self.script.append(sql + ";")
        answer = self.clients[0].read(sql + "; SELECT 'true'")
        check(answer is True, answer)

    def plans(self, weights: dict[Plan, float]) -> Iterator[Call]:
        shop, planned = self.shop, 0
        while planned < CALLS_A_ROUND:
            (plan,) = shop.random.choices(list(weights), list(weights.values()))
            if sql := next(action := plan(shop), None):
                planned += 1
                yield Call(plan.__name__, action, shop.new_key(), sql)
            elif not shop.items and shop.edited:
                return

    def follow(self, call: Call, answer: Answer) -> None:
        self.tally[f"{call.name} {answer.outcome}"] += 1
        self.script.append(f"BEGIN; {call.sql}; COMMIT; -- {answer.outcome}")
        with suppress(StopIteration):
            call.action.send(answer)

    def play_alone(self) -> None:
        for call in self.plans(ALONE):
            answer = self.clients[0].call(call.key, call.sql)
            answer.alone = True
            self.follow(call, answer)

    def play_together(self, pool: ThreadPoolExecutor) -> None:
        waiting = iter(list(self.plans(TOGETHER)))

        def work(client: Client) -> list[tuple[Call, Answer]]:
            return [(call, client.call(call.key, call.sql)) for call in waiting]

        answered = chain(*pool.map(work, self.clients))
        for call, answer in sorted(answered, key=lambda pair: pair[1].turn):
            self.follow(call, answer)

    def play(self, pool: ThreadPoolExecutor, rounds: int) -> None:
        for _ in range(rounds):
            self.shop.edited.clear()
            if self.shop.random.random() < SHARE_ALONE:
                self.play_alone()
            else:
                self.play_together(pool)
            time = audit.audit(self.shop, self.clients[0])
            self.script.append(select("expire_holds", self.shop.catalog) + "; -- audit")
            warehouse.take_counts(self.shop, time)
        audit.close_books(self.shop, self.clients[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("catalog", help="is dropped and made again")
    add("--seed", type=int, default=1)
    add("--clients", type=int, default=8)
    add("--calls", type=int, default=4500, help="in all")
    add("--rounds", type=int, default=25, help="of a season")
    add("--outages", action="store_true", help="repeat calls that lose their server")
    options = parser.parse_args()

    clients = [Client(options.outages) for _ in range(options.clients)]
    tally: Counter[str] = Counter()
    with ThreadPoolExecutor(options.clients) as pool:
        for number in count(options.seed):
            season = Season(options.catalog, f"{options.seed}-{number}", clients)
            try:
                season.open(number)
                season.play(pool, options.rounds)
            except Exception:
                print("\n".join(season.script))
                raise
            tally += season.tally
            if tally.total() >= options.calls:
                break
    tally["calls"] = tally.total()
    tally["unanswered"] = sum(client.unanswered for client in clients)
    json.dump(tally, sys.stdout, sort_keys=True)


if __name__ == "__main__":
    main()
