"""Runs workloads on the peers, and checks what they did."""

import itertools
import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from dataset import LEAST_STOCK, Dataset
from peers import Peer, Postgres, Row, SkuStore, drive
from results import Results
from workloads import (
    BACKGROUND_SALES,
    DECREMENT,
    FEED,
    FEED_ROWS,
    LAST_UNIT,
    LAST_UNITS,
    LOAD,
    MEANT,
    Workload,
)


def progress(message: str) -> None:
    print(time.strftime("%H:%M:%S"), message, file=sys.stderr)


def require(condition: bool, problem: str) -> None:
    if not condition:
        raise SystemExit(f"check failed: {problem}")


@contextmanager
def file_of(text: str) -> Iterator[Path]:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(text)
        file.flush()
        yield Path(file.name)


def steps_of(work: Workload) -> Sequence[tuple[str, int, int]]:
    return work.steps or [(work.name, 1, work.lines)]


def stock(peer: Peer) -> int:
    return int(peer.answer("stock")[0][0])


def apply_counts(peer: Peer, keys: list[str], counts: Sequence[int]) -> float:
    """Returns the seconds that the feed took."""
    codes = (key.split()[1] for key in keys)
    with file_of(peer.feed_text(dict(zip(codes, counts)))) as file:
        return float(drive("load", peer.uri, peer.work["feed"], file, 1 << 30))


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

    def among(self, work: Workload) -> "Bench":
        """The same, with only the peers that do this work."""
        return replace(self, peers=[
            peer for peer in self.peers
            if all(name in peer.work for name, _, _ in steps_of(work))
        ])

    def turns(self, repeats: int) -> Iterator[tuple[Peer, int]]:
        """Each peer and a seed, a different peer going first in each repeat."""
        for repeat in range(repeats if self.peers else 0):
            first, seed = repeat % len(self.peers), next(self.seeds)
            for peer in self.peers[first:] + self.peers[:first]:
                yield peer, seed

    def load(self, repeats: int, part_bytes: int) -> None:
        case = self.data.shape.title
        for peer, _ in self.turns(repeats):
            progress(f"{case}: loading {peer.name}")
            file = peer.prepare(self.data)
            peak, start = 0, time.monotonic()
            with ThreadPoolExecutor() as pool:
                loading = pool.submit(peer.load, file, part_bytes)
                while not wait([loading], timeout=0.05).done:
                    peak = max(peak, peer.private_bytes())
                loading.result()
            self.results.add(case, LOAD.name, peer.name, time.monotonic() - start)
            self.results.add(case, "memory", peer.name, peak / 1e6)
            peer.settle()
            self.results.add(case, "disk", peer.name, peer.disk_bytes() / 1e6)

    def call(
        self, peer: Peer, work: Workload, seed: int,
        calls: int = 0, rate: int = 0, keys: Path | None = None, options: str = "",
    ) -> dict[str, float]:
        """One run of the driver: for the work's time, or for so many calls."""
        steps = [(n, lines, peer.work[name]) for name, n, lines in steps_of(work)]
        figures: dict[str, float] = json.loads(drive(
            "run", peer.uri + options, work.clients,
            0 if calls else self.seconds * work.length, calls, rate, seed,
            keys or self.data.path("hot" if work.name == "hot" else "keys"),
            *itertools.chain(*steps),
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

    def check_ranked(self, peer: Peer, work: Workload, rows: list[Row]) -> None:
        """Each peer ranks in its own way, but must fill the page with matches."""
        words = MEANT[work.name].split()
        matches = {id_ for id_, name in self.data.names.items()
                   if all(word in name for word in words)}
        require(len(matches & {str(row[0]) for row in rows}) == min(20, len(matches)),
                f"{work.title}: {peer.name} gave {rows}")

    def check_answer(self, peer: Peer, work: Workload) -> None:
        rows = peer.answer(work.name, *self.data.hot_key()[:work.lines])
        if work.name in MEANT:
            return self.check_ranked(peer, work, rows)
        if work.name in ("facets", "listing"):
            rows.sort()
        expected = self.answers.setdefault(work.name, rows)
        require(rows == expected, f"{work.title}: {peer.name} gave {rows}, "
                f"where {self.peers[0].name} first gave {expected}")

    def run(self, case: str, work: Workload) -> None:
        progress(f"{case}: {work.title}")
        bench = self.among(work)
        if not work.units:
            for peer in bench.peers:
                self.check_answer(peer, work)
        for peer, seed in bench.turns(self.repeats):
            if work == DECREMENT and isinstance(peer, Postgres):
                with self.write_costs(case, peer):
                    self.record(case, peer, work, seed)
            else:
                self.record(case, peer, work, seed)

    def run_feed(self, case: str) -> None:
        progress(f"{case}: {FEED.title}")
        rows = min(FEED_ROWS, len(self.data.keys))
        for peer, seed in self.among(FEED).turns(self.repeats):
            rng = random.Random(seed)
            keys = rng.sample(self.data.keys, rows)
            counts = [rng.randint(LEAST_STOCK, 500) for _ in keys]
            milliseconds = 1000 * apply_counts(peer, keys, counts)
            self.results.add(case, FEED.name, peer.name, milliseconds)

    def run_last_units(self, case: str) -> None:
        """Counts some SKUs down to one unit, and sells them out."""
        progress(f"{case}: {LAST_UNIT.title}")
        count = min(LAST_UNITS, len(self.data.keys) // self.repeats) // 8 * 8
        keys = self.data.keys[-count * self.repeats:]
        bench = self.among(LAST_UNIT)
        for peer in bench.peers:
            apply_counts(peer, keys, [1] * len(keys))
        parts: dict[int, str] = {}
        for peer, seed in bench.turns(self.repeats):
            start = len(parts) * count
            part = parts.setdefault(seed, "".join(keys[start:start + count]))
            with file_of(part) as file:
                figures = self.call(peer, LAST_UNIT, seed, count, keys=file)
            self.results.add(case, LAST_UNIT.name, peer.name, figures["rate"])

    def sell_hastily(self, peer: Postgres, sales: int) -> None:
        """Untimed sales, which need not wait for the disk."""
        options = " options=-csynchronous_commit=off"
        self.call(peer, DECREMENT, 0, sales, options=options)

    def warm_up_for_writes(self) -> None:
        """PostgreSQL logs a page whole at its first change after a checkpoint.

        Right after a load that is nearly every write, and in a busy shop few.
        """
        progress(f"{self.data.shape.title}: untimed sales")
        for peer in self.peers:
            if isinstance(peer, Postgres):
                self.sell_hastily(peer, self.data.count // 2)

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

    def check_counts_arrive(self) -> None:
        """Requires that a feed leaves all peers, which start alike, the same stock."""
        keys = self.data.keys[:100]
        before = stock(self.peers[0])
        for peer in self.peers:
            apply_counts(peer, keys, [1000] * len(keys))
        after = {stock(peer) for peer in self.peers}
        require(len(after) == 1 and before not in after,
                f"a feed took the peers' stock from {before} to {after}")

    @contextmanager
    def stock_checked(self) -> Iterator[None]:
        """Requires that each peer's stock falls by the sales that it acknowledged."""
        before = {peer: stock(peer) for peer in self.peers}
        for peer in self.peers:
            peer.units_sold = 0
        yield
        for peer in self.peers:
            gone = before[peer] - stock(peer)
            require(gone == peer.units_sold, f"{peer.name} acknowledged "
                    f"{peer.units_sold} units, but its stock fell by {gone}")
        sold = sum(peer.units_sold for peer in self.peers)
        self.results.checks.append(
            f"{self.data.shape.title}: all peers gave the same answers; stock fell by "
            f"exactly the {sold:,} units acknowledged"
        )

    def run_beside_sales(self, searches: Sequence[Workload]) -> None:
        case = f"beside {BACKGROUND_SALES} sales a second"
        progress(case)
        for work in searches:
            buyer = replace(DECREMENT, clients=1, length=1.1 * work.length)
            for peer, seed in self.among(work).turns(self.repeats):
                with ThreadPoolExecutor() as pool:
                    selling = pool.submit(
                        self.call, peer, buyer, seed, rate=BACKGROUND_SALES)
                    self.record(case, peer, work, seed)
                    selling.result()

    def run_with_notify(self, peer: SkuStore) -> None:
        peer.configure(notify=True)
        self.run("with notify on", DECREMENT)
        peer.configure(notify=False)

    def run_long_sale(
        self, peer: Postgres, sales: int, searches: Sequence[Workload]
    ) -> None:
        """The state after many sales, with only autovacuum to clean up."""
        case = f"after {sales:,} more sales"
        progress(case)
        self.sell_hastily(peer, sales)
        for work in (*searches, DECREMENT):
            self.run(case, work)
        self.results.add(case, "disk", peer.name, peer.disk_bytes() / 1e6)
