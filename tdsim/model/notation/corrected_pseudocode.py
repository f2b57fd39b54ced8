"""What off-policy episodes and a correction change in an algorithm's box."""

import re

from tdsim.model.learning.importance import NONE, ORDINARY, WEIGHTED
from tdsim.model.notation.pseudocode import TD_ERROR, Line, Pseudocode, When

_RATIO = "π(A | S) / b(A | S)"
_PRODUCTS = {  # by the line that finds the target
    "    $G_{t} ←": "ρ_{t} … ρ_{T−1}",
    "    $G ←": "ρ_{t} … ρ_{t+n−1}",
}


def off_policy(lines: Pseudocode, correction: str) -> Pseudocode:
    lines = tuple(_with(line, "Follow the policy", "Follow the behaviour") for line in lines)
    if correction == NONE:
        return lines
    if not any(line.runs is When.ERROR for line in lines):  # a batch
        return *lines, Line(f"  …with {correction} correction by $ρ = {_RATIO}$", When.END)
    if any("ρ" in line.text for line in lines):
        return _before(lines, TD_ERROR, f"$ρ ← {_RATIO}$")
    target = next(line for line in lines if re.match(r"    \$(G|δ)\S* ←", line.text))
    if correction not in (ORDINARY, WEIGHTED):
        return _per_decision(lines, target)
    product = next((W for start, W in _PRODUCTS.items() if target.text.startswith(start)), "")
    lines = _before(
        lines, target, f"$W ← {product}$, each $π / b$" if product else f"$W ← {_RATIO}$"
    )
    if correction == WEIGHTED:
        return tuple(_with(line, r"( \[G| δ\$)", r" W\1") for line in lines)
    scaled = (_with(line, r"R \+ γ V\(S′\)", r"W [\g<0>]") for line in lines)
    return tuple(_with(line, r"\[G", "[W G") for line in scaled)


def _per_decision(lines: Pseudocode, target: Line) -> Pseudocode:
    if target != TD_ERROR:
        text = "    $G_{t} ← ρ_{t} [R_{t+1} + γ G_{t+1}]$, with $ρ = π / b$"
        return tuple(line._replace(text=text) if line == target else line for line in lines)
    update = next(line for line in lines if "δ E(s)" in line.text)
    return _before(lines, update, f"For all $s$: $E(s) ← E(s) {_RATIO}$")


def _before(lines: Pseudocode, line: Line, text: str) -> Pseudocode:
    place = lines.index(line)
    return *lines[:place], Line(f"    {text}", When.ERROR), *lines[place:]


def _with(line: Line, pattern: str, replacement: str) -> Line:
    return line._replace(text=re.sub(pattern, replacement, line.text))
