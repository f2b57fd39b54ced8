"""A policy as a table: `state,action`, perhaps with `probability`."""

from collections.abc import Collection, Mapping
from pathlib import Path

from tdsim.files.tables.columns import POLICY
from tdsim.files.tables.headers import require_sheet
from tdsim.files.tables.names import name_in, without_spaces
from tdsim.files.tables.numbers import quoted, read_probability
from tdsim.files.tables.sources import read_table_text
from tdsim.files.text import about, on_line
from tdsim.model.errors import InputError
from tdsim.model.processes.listed import wrong_sums


def read_policy(
    path: Path, actions: Mapping[str, Collection[str]], among_others: bool = False
) -> dict[str, dict[str, float]]:
    """Each action's chance, by state. `actions` are every state's; one with none is skipped.

    With `among_others` it may cover more states, as long as it then omits none of these.
    """
    rows: list[tuple[int, str, str, float]] = []
    spelled = {without_spaces(state): state for state in actions}
    unknown: list[tuple[int, str]] = []
    with about(path):
        sheet = require_sheet(read_table_text(path), "state,action")
        for block in sheet.blocks(sheet.place(POLICY)):
            chances = block.cells.get("probability", ["1"] * len(block.lines))
            columns = block.lines, block.cells["state"], block.cells["action"], chances
            for line, cell, chosen, chance in zip(*columns, strict=True):
                with on_line(line):
                    state, action = name_in(cell), name_in(chosen)
                    state = spelled.get(without_spaces(state), state)
                    if state not in actions and not among_others:
                        raise InputError(f"there is no state {quoted(cell)}")
                    if state not in actions:
                        unknown.append((line, f"there is no state {quoted(cell)}"))
                    if not actions.get(state):
                        continue
                    if action not in actions[state]:
                        known = ", ".join(actions[state])
                        raise InputError(f"{state!r} has no action {action!r}; it has {known}")
                    rows.append((line, state, action, read_probability(chance)))
        if unknown and (omitted := actions.keys() - {state for _, state, _, _ in rows}):
            line, cause = unknown[0]
            raise InputError(f"{cause}, and no line gives the actions in {min(omitted)!r}", line)
        groups = [f"of the actions in {state!r}" for _, state, _, _ in rows]
        for index, cause in wrong_sums(groups, [row[-1] for row in rows]):
            raise InputError(cause, rows[index][0])
    policy: dict[str, dict[str, float]] = {}
    for _, state, action, share in rows:
        shares = policy.setdefault(state, {})
        shares[action] = shares.get(action, 0) + share
    return policy
