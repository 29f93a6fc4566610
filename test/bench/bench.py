"""Benchmark sku_store against MongoDB, a jsonb column and normalised tables.

Run it as: make bench PRODUCTS=100000 BENCH='OPTIONS'.  See docs/benchmark.md.
"""

import argparse
import itertools
import os
import platform
import re
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import chart
import report
import statements_sql
from dataset import UNKIND_SHAPES, USUAL, Dataset, Shape
from measure import Bench, progress
from meilisearch import Meilisearch
from peers import (
    DRIVER, ROOT, Locations, Mongo, Peer, Postgres, Release, SkuStore, Upgraded
)
from results import Results
from workloads import CHECKOUT, FEED, GET, LAST_UNIT, SALES, SEARCHES, TYPED, WORKLOADS

PEERS = (
    "sku_store", "ledger", "locations", "upgraded", "mongodb", "standalone", "jsonb",
    "tables", "meilisearch",
)
UNKIND = (*(shape.name for shape in UNKIND_SHAPES), "beside", "notify", "sales")
UNKIND_WORK = ("get", "cheapest", "combination", "decrement")
WORK_UNDER_SALES = ("cheapest", "listing", "combination")
MOST_REPEATS_UNDER_SALES = 3
GROWTH_WORK = ("get", "cheapest", "newest", "search", *TYPED, "decrement")
TABLE = r"(?:^\|[^\n]*\n)+"


def some_of(choices: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [] if text == "none" else text.split(",")
        if not set(names) <= set(choices):
            raise argparse.ArgumentTypeError(f"choose from {','.join(choices)}")
        return names

    return parse


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    for option, choices in (("peers", PEERS), ("work", WORKLOADS), ("unkind", UNKIND)):
        add(f"--{option}", type=some_of(list(choices)), default=",".join(choices),
            help="some of the default, or none")
    add("--release", help="also measure this earlier version")
    add("--products", type=int, default=100_000, help="size of the catalogue")
    add("--seconds", type=float, default=1.5, help="length of a run of sales")
    add("--repeats", type=int, default=3, help="runs of each workload on each peer")
    add("--load-repeats", type=int, default=1, help="loads into each peer")
    add("--sales", type=int, help="length of the long sale; 3 for each product")
    add("--memory-mb", type=int, help="each peer's cache; enough for its data")
    add("--part-mb", type=int, default=300, help="most that one call loads")
    add("--seed", type=int, default=42, help="of the catalogue")
    add("--data", type=Path, default=DRIVER.parent, help="keeps generated products")
    add("--mongod", default="mongod", help="the MongoDB server's program")
    add("--meilisearch", default="meilisearch", help="Meilisearch's program")
    add("--growth", action="store_true", help="compare with ten times the products")
    add("--hold", action="store_true", help="wait for Enter after the usual products")
    add("--publish", action="store_true", help="rewrite the manual's figures")
    args = parser.parse_args()
    if args.products < 1000 or args.seconds <= 0 or args.repeats < 1:
        parser.error("it needs 1000 products, some time, and one repeat")
    args.peers += [args.release] if args.release else []
    args.sales = args.sales or min(3 * args.products, 1_000_000)
    return args


def memory_for(products: int) -> int:
    return max(1024, products // 200)


def start_meilisearch(
    name: str, args: argparse.Namespace, directory: Path
) -> Peer | None:
    program = shutil.which(args.meilisearch)
    return Meilisearch(name, program, directory / name) if program else None


def start_peer(name: str, args: argparse.Namespace, directory: Path) -> Peer | None:
    if name in ("sku_store", "ledger"):
        return SkuStore(name, args.memory_mb)
    if name == "upgraded":
        return Upgraded(name, args.memory_mb)
    if name == "locations":
        return Locations(name, args.memory_mb)
    if name == args.release:
        return Release(name, args.memory_mb)
    if name == "jsonb":
        return Postgres(name, statements_sql.for_jsonb(), args.memory_mb)
    if name == "tables":
        return Postgres(name, statements_sql.for_tables(), args.memory_mb)
    if name == "meilisearch":
        return start_meilisearch(name, args, directory)
    program = shutil.which(args.mongod)
    return Mongo(name, program, directory / name, args.memory_mb) if program else None


def heading(args: argparse.Namespace, peers: list[Peer]) -> str:
    versions = ", ".join(dict.fromkeys(peer.version for peer in peers))
    text = (
        f"{args.products:,} products; {versions}; {os.cpu_count()} cores "
        f"({platform.machine()}); {args.memory_mb:,} MB of cache for each peer.\n"
        f"Medians of {args.repeats} runs, ± half their range."
    )
    if absent := set(args.peers) - {peer.name for peer in peers}:
        text += f"\nLeft out, for want of its program: {', '.join(sorted(absent))}."
    return text


def loaded(
    args: argparse.Namespace, results: Results, peers: list[Peer], shape: Shape,
    products: int,
) -> Bench:
    data = Dataset(shape, shape.count(products), args.seed, args.data)
    if not data.is_written():
        progress(f"{shape.title}: generating {data.count:,}")
        data.write()
    bench = Bench(results, peers, data, args.seconds, args.repeats)
    bench.load(args.load_repeats, args.part_mb << 20)
    return bench


def measure_under_sales(bench: Bench, args: argparse.Namespace) -> None:
    searches = [WORKLOADS[name] for name in WORK_UNDER_SALES]
    bench = replace(bench, repeats=min(bench.repeats, MOST_REPEATS_UNDER_SALES))
    if "beside" in args.unkind:
        bench.run_beside_sales(searches)
    for peer in bench.peers:
        if isinstance(peer, SkuStore) and peer.name == "sku_store":
            if "notify" in args.unkind:
                replace(bench, peers=[peer]).run_with_notify(peer)
            if "sales" in args.unkind:
                replace(bench, peers=[peer]).run_long_sale(peer, args.sales, searches)


def measure_usual(bench: Bench, args: argparse.Namespace) -> None:
    # Reads come first, while no peer has dead rows.
    for work in (GET, *SEARCHES):
        if work.name in args.work:
            bench.run(USUAL.title, work)
    bench = replace(bench, peers=[peer for peer in bench.peers if "stock" in peer.work])
    if FEED.name in args.work:
        bench.among(FEED).check_counts_arrive()
    with bench.stock_checked():
        if any(work.name in args.work for work in (*SALES, CHECKOUT)):
            bench.warm_up_for_writes()
        for work in SALES:
            if work.name in args.work:
                bench.run(USUAL.title, work)
        measure_under_sales(bench, args)
        for peer in bench.peers:
            peer.begin_shipping()
        if CHECKOUT.name in args.work:
            bench.run(USUAL.title, CHECKOUT)
    if FEED.name in args.work:
        bench.run_feed(USUAL.title)
    if LAST_UNIT.name in args.work:
        bench.run_last_units(USUAL.title)
    if args.hold:
        for peer in bench.peers:
            print(f"{peer.name} (process {peer.pid}): {peer.uri}")
        input("Press Enter to go on. ")


def measure_all(args: argparse.Namespace, results: Results, stack: ExitStack) -> None:
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    args.memory_mb = args.memory_mb or memory_for(args.products)
    peers = []
    for name in args.peers:
        if peer := start_peer(name, args, directory):
            stack.callback(peer.stop)
            peers.append(peer)
        else:
            progress(f"leaving out {name}: no program (set MONGOD or MEILISEARCH)")
    if not peers:
        raise SystemExit("there is no peer to measure")
    results.heading = heading(args, peers)
    results.peers = [peer.name for peer in peers]
    results.release = args.release

    measure_usual(loaded(args, results, peers, USUAL, args.products), args)
    peers = [peer for peer in peers if GET.name in peer.work]
    for shape in UNKIND_SHAPES:
        if shape.name in args.unkind and peers:
            bench = loaded(args, results, peers, shape, args.products)
            bench.seconds /= 2
            with bench.stock_checked():
                for name in UNKIND_WORK:
                    bench.run(shape.title, WORKLOADS[name])


def measure_growth(
    args: argparse.Namespace, results: Results, stack: ExitStack
) -> None:
    """sku_store and Meilisearch, each on two catalogues, which take turns."""
    directory = Path(stack.enter_context(tempfile.TemporaryDirectory()))
    benches = []
    for count in (args.products, 10 * args.products):
        peers: list[Peer] = [
            SkuStore(f"{count:,} products", args.memory_mb or memory_for(count))
        ]
        stack.callback(peers[0].stop)
        if "meilisearch" in args.peers and (
            rival := start_meilisearch(f"Meilisearch, {count:,}", args, directory)
        ):
            stack.callback(rival.stop)
            peers.append(rival)
        results.peers += [peer.name for peer in peers]
        benches.append(loaded(args, results, peers, USUAL, count))
    for name in GROWTH_WORK:
        work = WORKLOADS[name]
        progress(work.title)
        turns = [(bench, peer) for bench in benches for peer in bench.among(work).peers]
        for bench, peer in turns:
            if work.units:
                bench.warm_up_for_writes()
            elif name in TYPED:
                bench.check_answer(peer, work)
        for seed, (bench, peer) in itertools.product(range(args.repeats), turns):
            bench.record(USUAL.title, peer, work, seed)


def rewrite(page: str, heading: str, old: str, new: str) -> None:
    """Replaces the first match of a pattern under a heading of one of our pages."""
    path = ROOT / page
    pattern = re.compile(f"(^## {heading}\n.*?){old}", re.M | re.S)
    path.write_text(pattern.sub(lambda found: found[1] + new, path.read_text(), 1))


def report_all(results: Results, publish: bool) -> None:
    tables, picture = report.markdown(results), chart.svg(results)
    print(tables)
    DRIVER.with_name("report.md").write_text(tables)
    DRIVER.with_name("chart.svg").write_text(picture)
    if publish:
        figures = f"![Speed relative to each peer](benchmark.svg)\n\n{tables}\n"
        rewrite("docs/benchmark.md", "Figures", "!.*?(?=^## )", figures)
        rewrite("README.md", "Speed", TABLE, report.headlines(results))
        (ROOT / "docs" / "benchmark.svg").write_text(picture)


def report_growth(results: Results, publish: bool) -> None:
    table = report.figures_table(results, USUAL.title)
    print(table)
    if publish:
        rewrite("docs/benchmark.md", "A million products", TABLE, table)


def main() -> None:
    args = parse_arguments()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))
    results = Results()
    with ExitStack() as stack:
        (measure_growth if args.growth else measure_all)(args, results, stack)
    (report_growth if args.growth else report_all)(results, args.publish)


if __name__ == "__main__":
    main()
