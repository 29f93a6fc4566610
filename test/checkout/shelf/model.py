"""What a warehouse and its buyers know: units on shelves, and who was promised them.

An item is an article on a shelf, whatever code the catalog has for it today.  Nothing
here reads what the extension keeps for itself.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Any

Json = dict[str, Any]

PRODUCTS = ("cap", "mug", "pen", "tee")
SIZES = ("s", "m")
LOCATIONS = ("depot", "store", "outlet")


@dataclass(eq=False)
class Count:
    """What was found at a location, and what must be there after all since."""

    item: "Item"
    location: int
    moment: int
    time: str
    found: int
    now: int


@dataclass(eq=False)
class Line:
    ordered_as: str | None
    promised: int = 0
    shipped: int = 0
    lapsed: int = 0  # what it had when its hold ran out
    origin: Counter[int] = field(default_factory=Counter)
    left_untracked: bool = False

    @property
    def units(self) -> int:
        return self.promised + self.shipped


@dataclass(eq=False)
class Order:
    id: str
    moment: int = 0  # when it last took units
    state: str | None = None  # until it is placed
    overdue: bool = False  # a hold that the server may give back at any time
    lines: dict["Item", Line] = field(default_factory=dict)

    @property
    def is_paid(self) -> bool:
        return self.state in ("placed", "confirmed")

    @property
    def is_over(self) -> bool:
        return self.state in ("cancelled", "expired")


@dataclass(eq=False)
class Item:
    product: str
    size: str
    code: str
    gone: bool = False
    tracked: bool = False
    # Units by location, in the order of the list.  The first is below 0 while it owes
    # units that were sold before a count told that they had never been there.
    shelves: list[int] = field(default_factory=lambda: [0] * len(LOCATIONS))
    safety_stock: int = 0
    backorder_limit: int = 0
    orders: list[Order] = field(default_factory=list)
    counts: list[Count] = field(default_factory=list)
    # The moments of each location's last applied count, and of the last time that the
    # product was taken out and put back.
    counted: list[int] = field(default_factory=lambda: [0] * len(LOCATIONS))
    reloaded: int = 0

    def promised_to(self, paid: bool, overdue: bool = True) -> int:
        return sum(
            order.lines[self].promised for order in self.orders
            if order.is_paid == paid and (overdue or not order.overdue)
        )

    def promised(self, overdue: bool = True) -> int:
        return self.promised_to(True) + self.promised_to(False, overdue)

    def free(self, overdue: bool = True) -> int:
        """What can still be promised; below 0 if too much has been."""
        allowance = self.backorder_limit - self.safety_stock
        return sum(self.shelves) + allowance - self.promised(overdue)

    def lacks(self, units: int) -> bool | None:
        """None if that depends on whether overdue holds have been given back."""
        if not self.tracked or units <= self.free():
            return False
        return units > self.free(overdue=False) or None

    def backordered(self, units: int, overdue: bool) -> int:
        in_hand = max(self.free(overdue) - self.backorder_limit, 0)
        return max(units - in_hand, 0) if self.tracked else 0

    def is_promised(self) -> bool | None:
        return self.promised() > 0 and (self.promised(overdue=False) > 0 or None)

    def move(self, location: int, change: int) -> None:
        owed = min(max(change, 0), max(-self.shelves[0], 0))
        for place, share in (0, owed), (location, change - owed):
            self.shelves[place] += share if self.tracked else 0
            self.tell_counts(place, share)

    def tell_counts(self, location: int, change: int) -> None:
        for count in self.counts:
            if count.location == location:
                count.now += change

    def pick(self, units: int, location: int | None = None) -> Counter[int]:
        """Takes units off the shelves, and says from where.

        A picker who has more in hand than the books know has found them.
        """
        places = range(len(self.shelves)) if location is None else [location]
        picked: Counter[int] = Counter()
        for place in places:
            picked[place] = min(units - picked.total(), max(self.shelves[place], 0))
            self.move(place, -picked[place])
        self.tell_counts(places[0], picked.total() - units)
        return +picked

    def restate(self, change: int, moment: int) -> None:
        """Somebody says what can be sold, which outdates all counts."""
        self.tracked = True
        if change < 0:
            self.pick(-change)
        else:
            self.move(0, change)
        self.counted = [moment] * len(LOCATIONS)


@dataclass
class Shop:
    catalog: str
    random: Random
    shipping: str | None = None
    locations: tuple[str, ...] = ()
    items: dict[tuple[str, str], Item] = field(default_factory=dict)
    orders: list[Order] = field(default_factory=list)
    had_orders: bool = False
    # The documents that editors have read, the latest last.
    copies: dict[str, list[Json]] = field(default_factory=dict)
    # In one round a product has one editor, beside any number of other calls.
    edited: set[str] = field(default_factory=set)
    repeatable: list[str] = field(default_factory=list)
    moment: int = 0
    serial: int = 0

    def tick(self) -> int:
        self.moment += 1
        return self.moment

    def new_key(self) -> str:
        self.serial += 1
        return f"k{self.serial}"

    def items_of(self, product: str) -> Iterator[Item]:
        return (item for item in self.items.values() if item.product == product)

    def some_items(self, most: int) -> list[Item]:
        number = min(len(self.items), self.random.randint(1, most))
        return self.random.sample(list(self.items.values()), number)

    def some_location(self) -> int | None:
        """Often none, since the caller need not name one."""
        return self.random.choice([None, *range(len(self.locations))])

    def at(self, location: int | None) -> Json:
        """The member of a line or a row that names a location."""
        if location is None or not self.locations:
            return {}
        return {"location": self.locations[location]}
