"""What a run measured."""

import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from workloads import WORKLOADS

RIVALS = ("mongodb", "jsonb", "tables")


@dataclass
class Results:
    heading: str = ""
    peers: list[str] = field(default_factory=list)
    release: str | None = None
    # The repeats of each (case, measure, peer).  A measure is a workload's name (calls
    # a second if it has several clients, else time), or another figure's.
    samples: dict[tuple[str, str, str], list[float]] = field(
        default_factory=lambda: defaultdict(list)
    )
    checks: list[str] = field(default_factory=list)

    def add(self, case: str, measure: str, peer: str, value: float) -> None:
        self.samples[case, measure, peer].append(value)

    def median(self, case: str, measure: str, peer: str) -> float | None:
        values = self.samples.get((case, measure, peer))
        return statistics.median(values) if values else None

    def speedup(
        self, case: str, measure: str, peer: str, own: str = "sku_store"
    ) -> float | None:
        """How many times as fast, or as small, as the peer's, repeat by repeat."""
        ours = self.samples.get((case, measure, own))
        theirs = self.samples.get((case, measure, peer))
        if not ours or not theirs:
            return None
        ratio = statistics.median(a / b for a, b in zip(ours, theirs))
        is_rate = measure in WORKLOADS and WORKLOADS[measure].clients > 1
        return ratio if is_rate or measure == "hot share" else 1 / ratio
