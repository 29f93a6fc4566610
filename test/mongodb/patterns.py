"""Seeded regular expressions, from the parts on which the two dialects differ."""

TEXTS = [
    "", "a", "A", "ab", "aB", "ba", "abab", "aab", "a b", "a\nb", "a\n", "\nb", "a\n\n",
    "a\tb", "a.b", "a-b", "a_b", "a#b", "[a]", "a{2}", "a\\b", "1", "a1 22", "b\r\n",
    "é", "É", "café a", "ß", "ſ", "S", "µm", "ΣΑΣ", "σας", "İ", "i", "ПРИВЕТ",
    "日本", "😀",
]  # fmt: skip
ATOMS = [
    *"aaabbAB1 é.#sσi日😀-_]}", "п", "μ", r"\.", r"\ ", r"\\", r"\n", r"\t", r"\x41",
    r"\x{e9}", r"\d", r"\D", r"\w", r"\W", r"\s", r"\S", r"\[", "a{", r"\Qa.\E",
    "[ab]", "[^a]", "[^A-Z]", "[a-é]", "[]a]", "[a-]", r"[\w.]", r"[^\W\d]", r"[\s#]",
    "[а-я]", "[[:upper:]]", "[^[:alpha:]]", "[[:punct:]1]", "[[a]",
]  # fmt: skip
ANCHORS = ["^", "^", "$", "$", r"\A", r"\Z", r"\z", r"\b", r"\B", "(?i)", "(?-i)"]
QUANTIFIERS = [""] * 6 + ["*", "+", "?", "*?", "+?", "{2}", "{1,2}", "{2,}"]
GROUPS = ["(", "(?:", "(?i:", "(?s:", "(?m:", "(?-x:", "(?=", "(?!"]
FIXED = [
    r"^(ab)\1$", r"(a|b)\1", r"((a)b)(a)?\1", "(?<n>a)b", "(?P<n>a)b", "[a", "a)", "(a",
    "*a", "a**", "[b-a]", r"[\d-a]", "a\\", "(?i)*", "^*",
    r"^(a)?b\1?$", r"^(b)?a\1*$", r"^(a)?b\1{0,2}", r"^(a)?\1+b", r"^(a*)\1?b",
]  # fmt: skip


def sequence(cases, depth):
    def piece():
        if cases.chance(0.22):
            return cases.pick(ANCHORS)
        if cases.chance(0.06):
            return cases.pick(["(?<=", "(?<!"]) + cases.pick("ab\n") + ")"
        if depth > 0 and cases.chance(0.2):
            group = cases.pick(GROUPS)
            repeat = "" if group in ("(?=", "(?!") else cases.pick(QUANTIFIERS)
            return f"{group}{sequence(cases, depth - 1)}){repeat}"
        atom = cases.pick(ATOMS)
        # Under the option x these are not there to be repeated.
        return atom if atom in " #" else atom + cases.pick(QUANTIFIERS)

    def branch():
        return "".join(cases.several(piece, 1, 3))

    return "|".join(cases.several(branch, 1, cases.pick([1, 1, 2])))


def condition(cases):
    options = "".join(letter for letter in "imsx" if cases.chance(0.3))
    return {"$regex": sequence(cases, 2), "$options": options}
