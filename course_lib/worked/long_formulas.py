"""A long formula as several short ones, between which a narrow screen can start a new line.

A browser never breaks a line inside MathML. So the formula is cut where a typesetter would cut it
first, and each piece that is still long is cut again. Each piece is an inline block: it moves to
the next line whole, and breaks inside only if it is wider than a line.
"""

from itertools import groupby, pairwise
from xml.etree.ElementTree import Element, SubElement

SHORT = 18
"""In letters. A formula up to this wide fits a phone's line, even inside a list."""

LONG_FRACTION = 28
"""In letters. A fraction up to this wide fits on a line of its own."""

_OPENING, _CLOSING = set("([{⟨"), set(")]}⟩")
_RELATIONS, _SUMS, _PRODUCTS = set("=≈≠<>≤≥⇒⟹⇔⟺→←"), set("+−±"), set("×·⋅÷/")
_SIGNS = _RELATIONS | _SUMS | _PRODUCTS
_STACKED = {"mfrac", "munder", "mover", "munderover"}
_TALL = "2.4em"  # of a bracket round a fraction


def in_pieces(math: Element) -> Element:
    """The <math> element as it is if it is short, or else a <span> of pieces."""
    if _width(math) <= SHORT:
        return math
    return _whole(list(math), {"displaystyle": "true"} if math.get("display") == "block" else {})


def _whole(parts: list[Element], style: dict[str, str]) -> Element:
    row = _flat(parts)
    cuts = _cuts(row)

    def piece(start: int, end: int) -> Element:
        span = Element("span", {"class": "piece"})
        inside = {at: cost for at, cost in cuts.items() if start < at < end}
        if inside and sum(map(_width, row[start:end])) > SHORT:
            least = min(inside.values())
            edges = [start, *(at for at, cost in inside.items() if cost == least), end]
            span.extend([piece(*ends) for ends in pairwise(edges)])
            return span
        if start and row[start].text in _SIGNS:
            row[start].set("form", "infix")  # or a leading minus would lose the space round it
        for is_long, run in groupby(row[start:end], _is_long_fraction):
            if is_long:
                span.extend([_fraction(each, style) for each in run])
            else:
                SubElement(span, "math", style).extend(_spaced(list(run)))
        return span

    return piece(0, len(row))


def _spaced(parts: list[Element]) -> list[Element]:
    """Browsers differ on the space round a sign that stands alone, so it is given its own."""
    if len(parts) == 1 and parts[0].text in _SIGNS:
        parts[0].attrib |= {"lspace": "0", "rspace": "0", "style": "margin: 0 0.28em"}
    return parts


def _is_long_fraction(part: Element) -> bool:
    return part.tag == "mfrac" and not part.attrib and _width(part) > LONG_FRACTION


def _fraction(fraction: Element, style: dict[str, str]) -> Element:
    """Drawn by CSS, so that its top and its bottom can each break."""
    top, bottom = (_whole([half], style) for half in fraction)
    bar = Element("span", {"class": "bar", "role": "img", "aria-label": "divided by"})
    bar.text = " "  # HTML has no <span/>
    span = Element("span", {"class": "fraction"})
    span.extend([top, bar, bottom])
    return span


def _cuts(row: list[Element]) -> dict[int, tuple[int, int]]:
    """Where a line may start, and how bad that is: first by depth in brackets, then by kind."""
    cuts, depth, in_bars = {}, 0, False
    for at, (before, part) in enumerate(pairwise(row), start=1):
        last, sign = _sign(before), _sign(part)
        in_bars ^= last in ("|", "‖")
        depth += (last in _OPENING) - (last in _CLOSING)
        if part.tag == "mspace" or last in _SIGNS | _OPENING:
            continue
        kinds = [
            before.tag == "mspace" and before.get("width") in ("1em", "2em"),
            last in (",", ";") and part.tag != "mn",  # not the comma of 1,000
            sign in _RELATIONS,
            sign in _SUMS and before.tag != "mspace" and last != ",",
            sign in _PRODUCTS,
            before.tag == "mspace" and _sign(row[at - 2]) in (",", ";"),
            last in _CLOSING and sign in _OPENING,
            "mtext" in (before.tag, part.tag) and not sign,
        ]
        if any(kinds):
            cuts[at] = (depth + in_bars, kinds.index(True))
    return cuts


def _flat(parts: list[Element]) -> list[Element]:
    """The parts, with each long group opened up so that it can be cut too."""
    row = []
    for part in parts:
        if part.tag != "mrow" or part.attrib or _width(part) <= SHORT:
            row.append(part)
            continue
        # A bracket grows to fit its neighbours, and the two of a pair will have different ones.
        tall = any(inner.tag in _STACKED for inner in part.iter())
        for bracket in part.findall("mo[@fence='true'][@form]"):
            bracket.attrib |= (
                {"minsize": _TALL, "maxsize": _TALL} if tall else {"stretchy": "false"}
            )
        row += _flat(list(part))
    return row


def _sign(part: Element) -> str:
    """The sign that the part is, if it is one. The last bracket of (a + b)² holds the power."""
    base = part[0] if part.tag in ("msub", "msup", "msubsup") else part
    return (base.text or "") if base.tag == "mo" else ""


def _width(part: Element) -> float:
    if part.tag in _STACKED:
        return max(map(_width, part))
    spaced = part.tag == "mspace" or part.text in _SIGNS
    return len(part.text or "") + spaced + sum(map(_width, part))
