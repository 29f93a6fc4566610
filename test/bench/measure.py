"""Runs workloads on the peers, and checks what they did."""

import itertools
import json
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field

from peers import Peer, Postgres, Row, drive
from report import STEADY
from results import Results
from workloads import LOAD, SEARCHES, WORKLOADS, Dataset, Workload

DECREMENT = WORKLOADS["decrement"]


def progress(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, file=sys.stderr)


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise SystemExit(f"check failed: {problem}")


@dataclass
class Bench:
    """The measurements on one dataset."""

    results: Results
    peers: list[Peer]
    data: Dataset
    seconds: float
    repeats: int
    # An order's key is made from its run's seed, so no two runs may share one.
    seeds: Iterator[int] = field(default_factory=lambda: itertools.count(1))
    answers: dict[str, list[Row]] = field(default_factory=dict)

    def turns(self, repeats: int) -> Iterator[tuple[Peer, int]]:
        """Each peer and a seed, a different peer going first in each repeat."""
        for repeat in range(repeats):
            first, seed = repeat % len(self.peers), next(self.seeds)
            for peer in self.peers[first:] + self.peers[:first]:
                yield peer, seed

    def load(self, repeats: int, part_bytes: int) -> None:
        case = self.data.shape.title
        for peer, _ in self.turns(repeats):
            progress(f"{case}: loading {peer.name}")
            peer.clear()
            peak, start = 0, time.monotonic()
            with ThreadPoolExecutor() as pool:
                loading = pool.submit(peer.load, self.data, part_bytes)
                while not wait([loading], timeout=0.05).done:
                    peak = max(peak, peer.private_bytes())
                loading.result()
            self.results.add(case, LOAD.name, peer.name, time.monotonic() - start)
            self.results.add(case, "memory", peer.name, peak / 1e6)
            peer.settle()
            self.results.add(case, "disk", peer.name, peer.disk_bytes() / 1e6)

    def call(
        self, peer: Peer, work: Workload, seed: int, calls: int = 0, options: str = ""
    ) -> dict[str, float]:
        """One run of the driver: for the usual time, or for so many calls."""
        keys = self.data.path("hot" if work.name == "hot" else "keys")
        figures: dict[str, float] = json.loads(drive(
            "run", peer.uri + options, peer.work[work.name], work.clients,
            0 if calls else self.seconds, calls, seed, work.lines, keys,
        ))
        if work.units:
            peer.units_sold += int(figures["sales"]) * work.units
            require(
                figures["sales"] == figures["calls"],
                f"{peer.name} refused a sale; use more products or a shorter run",
            )
        return figures

    def record(self, case: str, peer: Peer, work: Workload, seed: int) -> None:
        figures = self.call(peer, work, seed)
        speed = figures["rate" if work.clients > 1 else "median_ms"]
        self.results.add(case, work.name, peer.name, speed)
        if work.units:
            self.results.add(case, f"{work.name} p99", peer.name, figures["p99_ms"])

    def check_answer(self, peer: Peer, work: Workload) -> None:
        rows = peer.answer(work.name, *self.data.hot_key()[:work.lines])
        if work.name == "facets":
            rows.sort()
        expected = self.answers.setdefault(work.name, rows)
        require(rows == expected, f"{work.title}: {peer.name} gave {rows}, "
                f"where {self.peers[0].name} first gave {expected}")

    def run(self, case: str, work: Workload) -> None:
        progress(f"{case}: {work.title}")
        if not work.units:
            for peer in self.peers:
                self.check_answer(peer, work)
        for peer, seed in self.turns(self.repeats):
            if work == DECREMENT and isinstance(peer, Postgres):
                with self.write_costs(case, peer):
                    self.record(case, peer, work, seed)
            elif work.name in peer.work:
                self.record(case, peer, work, seed)

    def warm_up_for_writes(self) -> None:
        """PostgreSQL logs a page whole at its first change after a checkpoint.

        Right after a load that is nearly every sale, and in a busy shop few.
        """
        progress(f"{self.data.shape.title}: untimed sales")
        for peer, seed in self.turns(1):
            self.call(peer, DECREMENT, seed, self.data.count // 2)

    @contextmanager
    def write_costs(self, case: str, peer: Postgres) -> Iterator[None]:
        sold = peer.units_sold
        start, updates_before, hot_before = peer.write_counters()
        yield
        end, updates, hot = peer.write_counters()
        share = 100 * (hot - hot_before) / (updates - updates_before)
        wal = peer.wal_bytes(start, end) / (peer.units_sold - sold)
        self.results.add(case, "hot share", peer.name, share)
        self.results.add(case, "wal", peer.name, wal)

    @contextmanager
    def stock_checked(self) -> Iterator[None]:
        """Requires that each peer's stock falls by the sales that it acknowledged."""
        def stock(peer: Peer) -> int:
            return int(peer.answer("stock")[0][0])

        before = [stock(peer) for peer in self.peers]
        require(len(set(before)) == 1, f"the peers start with stocks of {before}")
        for peer in self.peers:
            peer.units_sold = 0
        yield
        for peer in self.peers:
            gone = before[0] - stock(peer)
            require(gone == peer.units_sold, f"{peer.name} acknowledged "
                    f"{peer.units_sold} units, but its stock fell by {gone}")
        sold = sum(peer.units_sold for peer in self.peers)
        self.results.checks.append(
            f"{self.data.shape.title}: all peers gave the same answers; stock fell by "
            f"exactly the {sold:,} units acknowledged"
        )

    def run_with_notify(self, peer: Postgres) -> None:
        peer.sql("SELECT sku_store.alter_catalog('products', notify => true)")
        self.run("with notify on", DECREMENT)
        peer.sql("SELECT sku_store.alter_catalog('products', notify => false)")

    def run_long_sale(self, peer: Postgres, sales: int) -> None:
        """Searches during and after many sales, with only autovacuum to clean up."""
        case = f"during {sales:,} sales"
        progress(case)
        # Not waiting for the disk brings the steady state sooner.
        options = " options=-csynchronous_commit=off"
        with ThreadPoolExecutor() as pool:
            selling = pool.submit(
                self.call, peer, DECREMENT, next(self.seeds), sales, options
            )
            for work in itertools.cycle(SEARCHES):
                self.check_answer(peer, work)
                self.record(case, peer, work, 0)
                if selling.done():
                    break
            selling.result()
        for work in (*SEARCHES, DECREMENT):
            self.run(STEADY, work)
        self.results.add(STEADY, "disk", peer.name, peer.disk_bytes() / 1e6)
