"""What the search box must find, by the manual's rules and the documents alone."""

import functools
import itertools
import re
import unicodedata

import oracle

UNSPACED = "\u3041-\u30ff\u4e00-\u9fff\uac00-\ud7a3"
WORD = re.compile(f"[{UNSPACED}]+|(?:[^\\W_{UNSPACED}]|(?<=\\d)\\.(?=\\d))+")
POSSESSIVE = re.compile(f"(?<=[^\\W_{UNSPACED}])['’]s(?![^\\W_])")
ACCENT = re.compile("[\u0300-\u036f]")
STROKED = str.maketrans("øđł", "odl")
KATAKANA = {code: code + 0x60 for code in range(0x3041, 0x3097)}
LONGEST_WORD = 100
TOKEN = re.compile(r"\d+|[^\d .]+")
EDGE = r"(?:^|$|(?<=[ .])|(?=[ .])|(?<=\d)(?=\D)|(?<=\D)(?=\d))"

# Of the workload's words, in place of a stemmer.
PLURALS = {"apple": "apples", "battery": "batteries", "shoe": "shoes", "tv": "tvs",
           "phone": "phones", "watch": "watches", "smartwatch": "smartwatches"}
KIN = [{*pair} for pair in PLURALS.items()] + [{"men", "mens"}]


def plain(text):
    apart = unicodedata.normalize("NFKD", text).casefold().translate(STROKED)
    return unicodedata.normalize("NFC", ACCENT.sub("", apart))


def is_unspaced(word):
    return re.match(f"[{UNSPACED}]", word) is not None


def cut(word):
    return word.translate(KATAKANA) if is_unspaced(word) else word[:LONGEST_WORD]


@functools.cache
def words_of(text):
    return " ".join(map(cut, WORD.findall(plain(text))))


def bare(words):
    return re.sub("[ .]", "", words)


def pattern_of(spelling, begun):
    """Each token may be two of the product's; an unfinished one may not."""
    parts = []
    for token in re.findall(r"\d+|\.|[^\d.]+", spelling):
        splits = range(1, len(token)) if len(spelling.encode()) > 2 else []
        ways = "|".join([token, *(f"{token[:n]} {token[n:]}" for n in splits)])
        parts.append("[ .]" if token == "." else f"(?:{ways})")
    start = EDGE + "".join(f"{part}[ .]?" for part in parts[:-1])
    return re.compile(start + f"(?:{parts[-1]}{EDGE}" + f"|{token}" * begun + ")")


class Box:
    """What was typed: its words, and the patterns that stand for one or two of them."""

    def __init__(self, text, finished=False):
        self.text = POSSESSIVE.sub("s", plain(text))
        self.spans = []
        for found in WORD.finditer(self.text):
            edges = range(*found.span()) if is_unspaced(found[0]) else [found.start()]
            self.spans += zip(edges, [*edges[1:], found.end()])
        self.words = [cut(self.text[a:b]) for a, b in self.spans]
        self.all = set(range(len(self.words)))
        self.finished = finished
        self.forms = [form for n in self.all for form in self.forms_from(n)]
        self.in_value = functools.cache(self.in_value)

    def gap_after(self, n):
        inside = 0 <= n < len(self.words) - 1
        return self.text[self.spans[n][1]:self.spans[n + 1][0]] if inside else None

    def in_one_run(self, n):
        return self.gap_after(n) == "" and all(map(is_unspaced, self.words[n:n + 2]))

    def forms_from(self, n):
        word, pair = self.words[n], "".join(self.words[n:n + 2])
        if self.in_one_run(n):
            yield {n, n + 1}, pair, re.compile(pair)
        elif is_unspaced(word) and not self.in_one_run(n - 1):
            yield {n}, word, re.compile(word)
        if is_unspaced(word):
            return
        yield from self.spellings({n}, word)
        if pair != word and not is_unspaced(after := self.words[n + 1]):
            if len(after.encode()) > 1 or " " not in self.gap_after(n):
                yield from self.spellings({n, n + 1}, pair, len(after) > 2)

    def spellings(self, covers, word, inflects=True):
        is_last = max(covers) == len(self.words) - 1 and not self.finished
        yield covers, word, pattern_of(word, is_last and not re.match(r"\d\d?$", word))
        for other in {w for kin in KIN if word in kin and inflects for w in kin}:
            yield covers, other, pattern_of(other, False)

    def in_value(self, words, kind):
        """The typed words that it has, and those among them that name a SKU by it."""
        has, names = set(), set()
        for covers, spelling, pattern in self.forms:
            if kind != "attribute" or is_unspaced(spelling):
                if pattern.search(words) or kind == "code" and bare(words) == spelling:
                    has |= covers
                    names |= covers if kind == "attribute" else set()
                continue
            for start in (m.end() for m in re.finditer("^| ", words)):
                if not (hit := pattern.match(words, start)):
                    continue
                rest = words[hit.end():]
                unfinished = not re.compile(EDGE).match(words, hit.end())
                if not rest or rest[0] == " ":
                    names |= covers
                elif rest[0] == "." or unfinished and (
                    len(hit[0]) < 3 or rest[0].isdigit()
                ):
                    continue
                has |= covers
        for first, end in itertools.combinations(range(len(self.words) + 1), 2):
            if kind == "code" and bare("".join(self.words[first:end])) == bare(words):
                names |= set(range(first, end)) if first in has else set()
        return has, names

    def in_values(self, values):
        found = [self.in_value(*value) for value in values]
        return [set().union(*(each[n] for each in found)) for n in (0, 1)]

    def skus_found(self, item):
        own = self.in_values(item.own)[0]
        skus = [(sku, *self.in_values(values)) for sku, values in item.skus]
        naming = set().union(*(names for _, _, names in skus))
        found = [(sku, names) for sku, has, names in skus if own | has == self.all]
        named = [sku for sku, names in found if names == naming]
        return named or [sku for sku, _ in found]


class Item:
    """A product's listed SKUs, and its searched values as (words, kind)."""

    def __init__(self, product, fields):
        def values(owner, paths, kind):
            return [
                (words_of(oracle.as_text(value)), kind)
                for path in paths
                for value in oracle.reach(owner, path.split("."))
                if oracle.order_key(value)[0] in (1, 2)
            ]

        codes = [f[5:] for f in fields if f.startswith("skus.") and f != "skus.attrs"]
        self.product = product
        self.own = values(product, [f for f in fields if "skus." not in f], "text")
        self.skus = []
        for sku in product["skus"]:
            attrs = list(sku["attrs"]) if "skus.attrs" in fields else []
            if sku["status"] != "off_shelf":
                mine = values(sku["attrs"], attrs, "attribute")
                self.skus.append((sku, mine + values(sku, codes, "code")))

    def tokens(self):
        values = itertools.chain(self.own, *(values for _, values in self.skus))
        return {token for words, _ in values for token in TOKEN.findall(words)}


def typos(a, b):
    """Letters added, dropped or changed, and neighbours swapped."""
    table = {}
    for i, j in itertools.product(range(len(a) + 1), range(len(b) + 1)):
        ways = [i + j]
        if i and j:
            ways += [table[i - 1, j] + 1, table[i, j - 1] + 1]
            ways += [table[i - 1, j - 1] + (a[i - 1] != b[j - 1])]
        if i > 1 and j > 1 and a[i - 2:i] == b[j - 2:j][::-1]:
            ways += [table[i - 2, j - 2] + 1]
        table[i, j] = min(ways)
    return table[len(a), len(b)]


class Shop:
    """The listed products, as the search box sees them."""

    def __init__(self, products, fields, codes):
        self.codes = codes
        self.items = [item for p in products if (item := Item(p, fields)).skus]
        self.tokens = set().union(*(item.tokens() for item in self.items))

    def found(self, text, finished=False):
        """Each product with its matching SKUs, and all listed ones under "listed"."""
        box = Box(text, finished)
        for item in self.items if box.words or not text.strip() else []:
            if skus := box.skus_found(item):
                listed = [sku for sku, _ in item.skus]
                yield {**item.product, "skus": skus, "listed": listed}

    def finds(self, text, finished=False):
        return any(self.found(text, finished))

    def word_finds(self, box, n):
        """Alone, or joined with a neighbour."""
        last = len(box.words) - 1
        return any(
            self.finds(box.text[box.spans[a][0]:box.spans[b][1]], finished=b < last)
            for a, b in ((n, n), (n - 1, n), (n, n + 1))
            if a >= 0 and b <= last
        )

    def nearest(self, word):
        allowed = (len(word) >= 5) + (len(word) >= 9)
        near = {t: typos(word, t) for t in self.tokens if abs(len(t) - len(word)) < 3}
        for t in near:
            if word.endswith("s") and len(word) > 5 and typos(word[:-1], t) == 1:
                near[t] = min(near[t], allowed)
        return [t for t in near if near[t] == min(near.values()) <= allowed]

    def may_be_corrected(self, text):
        """The texts that may be searched instead, as their words; None for itself."""
        box = Box(text)
        if self.finds(text):
            return [None]
        chunks = [c for c in box.text.split() if not re.search(r"\d", c)]
        free = {w for c in chunks for w in Box(c).words if len(w) >= 5}
        choices = [
            word in free and not self.word_finds(box, n) and self.nearest(word)
            or [word]
            for n, word in enumerate(box.words)
        ]
        texts = []
        for words in map(list, itertools.product(*choices)):
            shorter = [
                words[:n] + words[n + 1:]
                for n in reversed(range(len(words)))
                if box.words[n] in free and not self.finds(joined(words))
            ]
            useful = [w for w in shorter if len(joined(w).encode()) > 2
                      and self.finds(joined(w)) and not self.names_value(words)]
            texts.append(useful[0] if useful else None if words == box.words else words)
        return texts

    def names_value(self, words):
        box = Box(joined(words))
        return any(box.in_value(words_of(code), "attribute")[1] for code in self.codes)


def joined(words):
    """With spaces, but for those within unspaced text."""
    return re.sub(f"(?<=[{UNSPACED}]) (?=[{UNSPACED}])", "", " ".join(words))
