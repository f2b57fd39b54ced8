"""A table's pseudocode, rewritten for weights: each update to a state becomes one along x(S)."""

import re

from tdsim.model.notation.pseudocode import Pseudocode

_REWRITES = (
    (r"Set every \$(\w)\((.*)\)\$ .*", r"Set the weights $w$, so that $\1(\2) = w·x(\2)$"),
    (r"For all \$s(, a)?\$: ", ""),
    (r"\$V\(s\) ←\$ the mean of its returns", "$w ←$ the least-squares fit to the returns"),
    (r"Sum \$δ = (.*)\$ over all steps kept, by state", r"Sum $[\1] x(S)$ over all steps kept"),
    (r"Move each .*", "Move $w$ a little by that sum"),
    (r"E\((S.*?)\) ← E\(.*?\) \+ 1", r"z ← z + x(\1)"),
    (r"\$E\((S.*?)\) ← 1\$", r"$z ← 1$ wherever $x(\1)$ is 1"),
    (r"E\(S\) ← \(1 − α\) E\(S\) \+ 1", "z ← z + (1 − α z·x(S)) x(S)"),
    (r"[VQ]\((S[^)]*)\) ← [VQ]\(\1\) (.*)\$", r"w ← w \2 x(\1)$"),
    (r"Σ\((S[^)]*)\) ← Σ\(\1\) (.*)\$", r"Σ ← Σ \2 x(\1)$"),
    (r"[VQ]\((s[^)]*)\) ← [VQ]\(\1\)", "w ← w"),
    (r"E\(s(, a)?\)", "z"),
    (r"Σ\(s\)", "Σ"),
)


def for_weights(lines: Pseudocode) -> Pseudocode:
    return tuple(line._replace(text=_rewritten(line.text)) for line in lines)


def _rewritten(text: str) -> str:
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return text
