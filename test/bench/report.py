"""Turns results into Markdown tables."""

import itertools
from collections.abc import Iterable

from dataset import USUAL
from results import RIVALS, Results
from workloads import LOAD, WORKLOADS

OTHER_MEASURES = {
    "disk": "size on disk, MB",
    "memory": "peak private memory of the load, MB",
    "hot share": "HOT share of sales, %",
    "wal": "WAL per sale without full-page images, bytes",
}
NOTABLE_LOSS = 0.85
HEADLINES = (
    "decrement", "hot", "order", "feed", "cheapest", "search", "listing", "rare", "day"
)


def number(value: float) -> str:
    return f"{value:,.0f}" if value >= 99.95 else f"{value:.3g}"


def measure_titles() -> dict[str, str]:
    titles = {}
    for name, work in WORKLOADS.items():
        if work.clients > 1:
            titles[name] = f"{work.title}, {work.clients} clients, /s"
        else:
            titles[name] = f"{work.title}, {'s' if work == LOAD else 'ms'}"
        titles[f"{name} p99"] = f"{work.title}, p99, ms"
    return titles | OTHER_MEASURES


def table(header: list[str], rows: Iterable[list[str]]) -> str:
    """A table of the rows that have a figure, or nothing if none has."""
    filled = [row for row in rows if any(row[1:])]
    if not filled:
        return ""
    widths = [max(3, *map(len, column)) for column in zip(header, *filled)]
    rule = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]
    lines = [
        " | ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])])
        for row in (header, rule, *filled)
    ]
    return "".join(f"| {line} |\n" for line in lines)


def titled(title: str, text: str) -> str:
    return text and f"### {title[0].upper()}{title[1:]}\n\n{text}"


def figure(results: Results, case: str, measure: str, peer: str) -> str:
    median = results.median(case, measure, peer)
    if median is None:
        return ""
    values = results.samples[case, measure, peer]
    if len(values) == 1 or median == 0:
        return number(median)
    return f"{number(median)} ±{(max(values) - min(values)) / median / 2:.0%}"


def figures_table(results: Results, case: str) -> str:
    peers = [
        peer
        for peer in results.peers
        if any(key[0] == case and key[2] == peer for key in results.samples)
    ]
    rows = (
        [title, *(figure(results, case, measure, peer) for peer in peers)]
        for measure, title in measure_titles().items()
    )
    return table(["", *peers], rows)


def ratios(results: Results, work: str, peers: Iterable[str]) -> list[str]:
    speedups = (results.speedup(USUAL.title, work, peer) for peer in peers)
    return [number(speedup) if speedup else "" for speedup in speedups]


def ratios_table(results: Results) -> str:
    peers = [peer for peer in results.peers if peer != "sku_store"]
    rows = (
        [work.title, *ratios(results, name, peers)] for name, work in WORKLOADS.items()
    )
    return table(["", *peers], rows)


def losses_table(results: Results, cases: Iterable[str], release: str) -> str:
    """The figures of every case that fall behind the release's."""
    peers = ("sku_store", "upgraded")
    rows = []
    for case, (measure, title) in itertools.product(cases, measure_titles().items()):
        shares = [results.speedup(case, measure, release, own) for own in peers]
        if any(share and share < NOTABLE_LOSS for share in shares):
            rows.append([f"{case}: {title}", *(number(s) if s else "" for s in shares)])
    return table(["", *peers], rows)


def headlines(results: Results) -> str:
    """The README's table."""
    rows = (
        [
            WORKLOADS[name].title,
            f"{number(ours)} {'/s' if WORKLOADS[name].clients > 1 else 'ms'}",
            *ratios(results, name, RIVALS),
        ]
        for name in HEADLINES
        if (ours := results.median(USUAL.title, name, "sku_store"))
    )
    peers = ["× MongoDB", "× plain `jsonb`", "× normalised tables"]
    return table(["work", "sku_store", *peers], rows)


def markdown(results: Results) -> str:
    cases = dict.fromkeys(case for case, _, _ in results.samples)
    parts = [
        results.heading + "\n",
        titled("Times as fast as each peer", ratios_table(results)),
        results.release and titled(
            f"Less than {NOTABLE_LOSS} times as good as {results.release}",
            losses_table(results, cases, results.release),
        ),
        *(titled(case, figures_table(results, case)) for case in cases),
        titled("Checks", "".join(f"- {check}\n" for check in results.checks)),
    ]
    return "\n".join(part for part in parts if part)
