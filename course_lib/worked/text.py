"""Numbers as a student writes them, and users' text made safe for Markdown and formulas."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np


class Markdown(str):
    """Our own Markdown, so that a table does not escape it: `Markdown("$H(S)$")`."""


# A notebook looks for formulas both before and after it reads the Markdown, and ignores the
# usual backslash. It does leave alone an entity that sits in an element of its own.
ISOLATED = {"$": "<span>&#36;</span>", "\\": "<span>&#92;</span>"}

_MARKUP = re.compile(
    r"[$\\`*\[\]|~#]|(?<![^\W_])_|_(?![^\W_])|<(?=[^\s=\d])|&(?=#?\w+;)|^[-+>=](?!\d)"
    r"|(?<=\w):(?=//)|(?<=www)\.|(?<=\w)@"
)
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")

_TEX = {
    "\\": r"\backslash ",
    "<": r"\lt ",
    ">": r"\gt ",
    "|": r"\vert ",
    "^": r"\wedge ",
    "~": r"\sim ",
    "`": r"\grave{\ }",
} | {sign: "\\" + sign for sign in "$&%#_{}"}
_TEX_SIGNS = re.compile(f"([{re.escape(''.join(_TEX))}])")


def md(value: object) -> str:
    """Any name or value as Markdown that shows it as typed."""
    text = _MARKUP.sub(lambda m: ISOLATED.get(m[0], "\\" + m[0]), _one_line(value))
    return _LIST_NUMBER.sub(r"\1\\\2", text)


def tex(value: object) -> str:
    """Any name or value as a piece of a formula that shows it as typed."""
    pieces = _TEX_SIGNS.split(_one_line(value))
    return "".join(_TEX.get(piece, rf"\text{{{piece}}}") for piece in pieces if piece)


def bold(value: object) -> Markdown:
    return Markdown(f"**{md(value)}**")


def number(value: float, digits: int = 3) -> str:
    """Rounded half up, as by hand, to a fixed number of decimals. NaN is "undefined"."""
    if math.isnan(value):
        return "undefined"
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    # Twelve significant digits drop the float noise that could tip a half either way.
    exact = Decimal(f"{value:.12g}") if abs(value) < 1e6 else Decimal(float(value))
    rounded = exact.quantize(Decimal(10) ** -digits, ROUND_HALF_UP, Context(prec=400))
    return f"{rounded if rounded else abs(rounded):f}"


def trimmed(value: float, digits: int = 3) -> str:
    """As `number`, without trailing zeros: 9, 2.5. For counts and thresholds."""
    text = number(value, digits)
    return text.rstrip("0").rstrip(".") if "." in text else text


def percent(share: float, digits: int = 0) -> str:
    return "undefined" if math.isnan(share) else f"{number(100 * share, digits)}%"


def frac(top: object, bottom: object) -> str:
    return rf"\frac{{{top}}}{{{bottom}}}"


def plural(count: float, noun: str, nouns: str = "") -> str:
    """ "1 row", "14 rows"; give `nouns` for an irregular plural."""
    return f"{trimmed(count, 2)} {noun if count == 1 else nouns or noun + 's'}"


def series(items: list[str], word: str = "and") -> str:
    """ "a", "a and b", "a, b and c"."""
    return f"{', '.join(items[:-1])} {word} {items[-1]}" if len(items) > 1 else "".join(items)


def shortened(text: str, most: int) -> str:
    """The text, or as much of it as fits in `most` letters with a closing ellipsis."""
    return text if len(text) <= most else text[: most - 1] + "…"


def cell(value: object) -> str:
    """A table's cell as Markdown: text as typed, a float trimmed, and a missing one as "?"."""
    if isinstance(value, Markdown):
        return value
    if value is None:
        return "?"
    if isinstance(value, float | np.floating):
        return "?" if math.isnan(value) else f"{value:.10g}"
    return md(value)


def _one_line(value: object) -> str:
    return " ".join(str(value).split())
