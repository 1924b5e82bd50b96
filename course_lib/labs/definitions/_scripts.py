"""A script with faults in it, which a student mends and runs. Only a lab's key knows the faults."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Fault = tuple[str, str, str]
"""The faulty text, the text that mends it, and what was wrong."""


def fill_script(template: str, versions: Sequence[Sequence[str]], plan: str, seed: int) -> str:
    """Each digit of the plan chooses the version that fills one gap of the template.

    The student's seed is written into the text, so a friend's mended script gives other numbers.
    """
    digits = zip(versions, plan, strict=True)
    return template.format(*(options[int(digit)] for options, digit in digits), seed=seed)


def result_of(script: str, faults: Sequence[Fault], variables: dict[str, Any]) -> Any:
    """What the script leaves in `mended`, once these faults are mended."""
    for faulty, sound, _ in faults:
        script = script.replace(faulty, sound)
    namespace = dict(variables)
    exec(script, namespace)
    return np.asarray(namespace["mended"])


def judge_mending(
    answer: Any, script: str, known: Sequence[Fault], variables: dict[str, Any], within: float
) -> tuple[float, str]:
    """All the marks for mending every fault in the script, and half for mending one."""
    faults = [fault for fault in known if fault[0] in script]

    def fits(result: Any) -> bool:
        return bool(np.abs(answer - result).max() <= within)

    right = result_of(script, faults, variables)
    reasons = " ".join(why for _, _, why in faults)
    reason = f"{reasons} The mended script gives {right.round(4).tolist()}."
    if fits(right):
        return 1, reason
    # One fault can hide another, so that mending only the second changes nothing.
    untouched = fits(result_of(script, [], variables))
    half = not untouched and any(fits(result_of(script, [one], variables)) for one in faults)
    return half / 2, reason
