"""One part of a problem: a value to find, the step that works it, and the mistakes to name."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from course_lib.labs.answers import Reply, Request
from course_lib.labs.compare import Match, Tolerance, difference, match, normal
from course_lib.labs.json_values import restore
from course_lib.labs.questions import Mistake, Value
from course_lib.labs.verdict import Status, Verdict

CLOSE = 0.002
"""A wrong answer must be this near to a mistake's result. Further off, a slip in any sum could
have put it there, though a right answer is given more room."""

ONLY_ROUNDED = Tolerance(absolute=0, relative=0, places=3)

FOLLOWS = "That follows from a mistake in an earlier step. About that step: "


@dataclass(kw_only=True)
class Part(Value):
    """A value that a `Problem` asks for.

    `step` is the title of the step of the worked solution that earns its marks, or a list of
    titles. `uses` names the earlier parts whose answers it is worked from, and `follows` works it
    from an answer to the first of them. If the answer is made of words, `choices` holds those
    that could be meant.
    """

    step: str | Sequence[str]
    uses: Sequence[str] = ()
    follows: Callable[[Any], Any] | None = None
    choices: Sequence[str] = ()
    source: "Part | None" = None  # the part that it follows, which the problem fills in

    @property
    def steps(self) -> list[str]:
        return [self.step] if isinstance(self.step, str) else list(self.step)

    @property
    def strict_tolerance(self) -> Tolerance:
        """How near a wrong answer must be to a mistake's result, for that mistake to be named."""
        absolute, relative = min(CLOSE, self.tolerance.absolute), self.tolerance.relative
        return replace(self.tolerance, absolute=absolute, relative=min(CLOSE, relative))

    def marks_by_step(self) -> dict[str, float]:
        """The steps share the marks if that comes to half marks. If not, the last takes them."""
        earning = self.steps if 2 * self.marks % len(self.steps) == 0 else self.steps[-1:]
        return dict.fromkeys(earning, self.marks / len(earning))

    def own_mistakes(self) -> list[Mistake]:
        """The part's mistakes, each with its result worked out."""
        return [replace(m, gives=m.gives()) if callable(m.gives) else m for m in self.mistakes]

    def carried_mistakes(self) -> list[Mistake]:
        """The mistakes of earlier parts, each with the result that it leads to here."""
        if self.source is None or self.follows is None:
            return []
        carried = []
        for mistake in [*self.source.own_mistakes(), *self.source.carried_mistakes()]:
            # Some wrong answers cannot be taken any further, such as a negative probability.
            with suppress(ArithmeticError, ValueError), np.errstate(all="raise", under="ignore"):
                feedback = FOLLOWS + mistake.feedback.removeprefix(FOLLOWS)
                carried.append(Mistake(mistake.name, feedback, self.follows(mistake.gives)))
        return carried

    def judge(self, request: Request, reply: Reply) -> Verdict:
        """The marks are those of any `Value`, but a mistake is named only on good evidence."""
        verdict = super().judge(request, reply)
        known = ["", *(mistake.name for mistake in self.mistakes)]
        if verdict.status is not Status.WRONG or verdict.mistake not in known:
            return verdict
        given = restore(reply["value"])
        if not (causes := self._causes(given)):
            advice = difference(given, normal(self.expected), self.tolerance)
            return replace(verdict, message=advice, mistake="")
        advice = " Or: ".join(dict.fromkeys(cause.feedback for cause in causes))
        opening = "More than one mistake gives this answer. Either: " * (len(causes) > 1)
        return replace(verdict, message=opening + advice, mistake=causes[0].name)

    def _causes(self, given: Any) -> list[Mistake]:
        """The mistakes that give this answer; none, if one with another result could have too."""
        suspects: dict[str, Mistake] = {}
        for mistake in [*self.own_mistakes(), *self.carried_mistakes()]:
            if match(given, normal(mistake.gives), self.tolerance):
                suspects.setdefault(mistake.name, mistake)
        strict = self.strict_tolerance
        fits = [(m, match(given, normal(m.gives), strict)) for m in suspects.values()]
        if any(fit is Match.EXACT for _, fit in fits):  # but 0.8 may also be 0.8004, rounded
            return [m for m, _ in fits if match(given, normal(m.gives), ONLY_ROUNDED)]
        results = [normal(mistake.gives) for mistake in suspects.values()]
        alike = all(match(result, results[0], strict) is Match.EXACT for result in results)
        return [mistake for mistake, fit in fits if fit and alike]
