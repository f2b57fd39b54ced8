"""A Markov decision process, and the reward process that a policy makes of it."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tdsim.model.arrays import Flags, Floats, Indices, Ints, kinds_of, totals
from tdsim.model.errors import InputError
from tdsim.model.processes.actions import Actions
from tdsim.model.processes.moves import Move, Moves, in_order_met, places_of
from tdsim.model.processes.process import SUM_TOLERANCE, Outcome, Process, reached_from


class Rows(NamedTuple):
    """Outcomes by column."""

    pair: Ints  # one past the last pair: this is a way to start
    probability: Floats
    reward: Floats
    destination: Ints  # a state's number, or past the last state, an end's
    label: Ints  # a place in the process's labels


class DecisionProcess:
    """Outcomes by state and action. Rows stay in the order given, which seeds depend on.

    Ends may have names, but all count as state number `end`, as in `Process`.
    """

    def __init__(
        self,
        states: Sequence[str],
        actions: Actions,
        rows: Rows,
        labels: Sequence[str] = ("",),
        ends: Sequence[str | None] = (None,),
        events: NDArray[Any] | None = None,  # by row, as in `Process`
    ) -> None:
        self.states, self.actions, self.rows = tuple(states), actions, rows
        self.labels, self.ends, self.events = tuple(labels), tuple(ends), events
        self.end = len(self.states)
        self.source = np.append(actions.state_of_pair, self.end)[rows.pair]
        self.target = np.minimum(rows.destination, self.end)
        sums = totals(rows.pair, rows.probability, actions.pairs + 1)
        for pair in np.flatnonzero(~(abs(sums - 1) <= SUM_TOLERANCE)):
            raise InputError(
                f"the probabilities {self._where(pair)} sum to {sums[pair]:.7g}, not 1"
            )
        self.chance = rows.probability / sums[rows.pair]  # so that each pair's sum to exactly 1

    @classmethod
    def of_moves(
        cls, states: Sequence[str], moves: Iterable[Move], events: Sequence[object] = ()
    ) -> "DecisionProcess":
        """A next state that is not among `states` is an end. Ways to start have no action."""
        listed = Moves.of(moves)
        number = {name: i for i, name in enumerate(listed.names)}
        own = np.array([number[state] for state in states], np.int64)
        source = places_of(own, len(number))[listed.state]
        kinds, firsts = kinds_of(source * len(listed.words) + listed.action)
        order = np.argsort(source[firsts], kind="stable")
        of_state: list[list[str]] = [[] for _ in range(len(states) + 1)]
        for row in firsts[order].tolist():
            of_state[source[row]].append(listed.words[listed.action[row]])
        places = in_order_met(np.concatenate((own, listed.next_state)))
        labels = in_order_met(listed.label)
        rows = Rows(
            places_of(order, len(order))[kinds],
            listed.probability,
            listed.reward,
            places_of(places, len(number))[listed.next_state],
            places_of(labels, len(listed.words))[listed.label],
        )
        ends = [listed.names[end] for end in places[len(states) :].tolist()]
        words = listed.worded(labels).tolist()
        by_row = np.fromiter(events, object) if events else None
        return cls(states, Actions(of_state[:-1]), rows, words, ends, by_row)

    def moves(self) -> Iterator[Move]:
        """What `of_moves` takes."""
        actions, places = (*self.actions.names, ""), (*self.states, *self.ends)
        sources = (*self.states, None)
        for source, pair, chance, reward, to, label in zip(
            self.source.tolist(), *(column.tolist() for column in self.rows), strict=True
        ):
            outcome = Outcome(sources[source], chance, reward, places[to], self.labels[label])
            yield Move(actions[pair], outcome)

    def under(self, policy: Floats, apart: bool = False) -> Process:
        """`policy` is each pair's chance. An outcome that several actions share becomes one row.

        With `apart` it does not, so that each row tells its action.
        """
        kept, chances = self._rows_apart(policy) if apart else self._rows_under(policy)
        labels = np.array(self.labels, object)[self.rows.label[kept]]
        source, reward, target = self.source[kept], self.rows.reward[kept], self.target[kept]
        process = Process.of_arrays(self.states, source, chances, reward, target, labels)
        process.events = None if self.events is None else self.events[kept]
        return process

    def pairs_apart(self, policy: Floats) -> Ints:
        """The pair of each row of `under(policy, apart=True)`."""
        return self.rows.pair[self._rows_apart(policy)[0]]

    def starting_in(self, states: Flags) -> "DecisionProcess":
        """Keeps the ways to start in the marked states. If there are none, adds one, unlabelled."""
        starts, rows = self.source == self.end, self.rows
        kept = starts & np.append(states, False)[self.target] & (self.chance > 0)
        chances = np.where(starts, self.chance / (self.chance[kept].sum() or 1), rows.probability)
        rows = Rows._make(each[kept | ~starts] for each in rows._replace(probability=chances))
        events = None if self.events is None else self.events[kept | ~starts]
        if not kept.any():
            events = None if events is None else np.append(events, np.array([None]))
            way = [self.actions.pairs, 1, 0, int(states.argmax()), len(self.labels)]
            rows = Rows._make(np.append(rows[i], each) for i, each in enumerate(way))
        return DecisionProcess(
            self.states, self.actions, rows, (*self.labels, ""), self.ends, events
        )

    def pairs_behind(self, policy: Floats, rows: Indices, draws: Floats) -> Ints:
        """For these rows of `under(policy)`, the pairs that led to them.

        Where several could have, a draw from [0, 1) picks one by its chance of having done so.
        """
        kinds = self._kind[self._rows_under(policy)[0]][rows]
        weights = self.rows.probability * np.append(policy, 1.0)[self.rows.pair]
        order = np.flatnonzero(weights)[np.argsort(self._kind[weights > 0], kind="stable")]
        sorted_kinds, sums = self._kind[order], np.append(0, weights[order].cumsum())
        first, stop = sorted_kinds.searchsorted(kinds), sorted_kinds.searchsorted(kinds, "right")
        drawn = sums.searchsorted(sums[first] + draws * (sums[stop] - sums[first]), "right") - 1
        pairs: Ints = self.rows.pair[order[np.clip(drawn, first, stop - 1)]]
        return pairs

    def look_ahead(self, values: Floats, gamma: float) -> Floats:
        """Q(s, a) = Σ p(s′, r | s, a) [r + γ V(s′)]."""
        possible = self.possible
        later = np.append(values, 0.0)[self.target[possible]]
        gains = self.chance[possible] * (self.rows.reward[possible] + gamma * later)
        return totals(self.rows.pair[possible], gains, self.actions.pairs)

    def may_lead_to(self, marked: Flags) -> Flags:
        """For each pair, whether it can lead to a marked state. The end's mark comes last."""
        leads = self.possible & marked[self.target]
        return np.bincount(self.rows.pair[leads], minlength=self.actions.pairs) > 0

    @cached_property
    def possible(self) -> Flags:
        """The rows that can follow an action."""
        possible: Flags = (self.chance > 0) & (self.source != self.end)
        return possible

    @cached_property
    def starts(self) -> Floats:
        """Each state's chance of being the first."""
        return totals(self.target, self.chance * (self.source == self.end), self.end)[: self.end]

    @cached_property
    def reachable(self) -> Flags:
        """For each state, and last for the end, whether some policy can get there."""
        starts = np.append(self.starts > 0, False)
        return reached_from(starts, self.source[self.possible], self.target[self.possible])

    @cached_property
    def likeliest_destination(self) -> Ints:
        """For each pair, where its likeliest outcome leads; in a tie, the middle one."""
        pair, pairs = self.rows.pair, np.arange(self.actions.pairs)
        order = np.lexsort((self.chance, pair))
        top = self.chance[
            order[np.searchsorted(pair[order], np.append(pairs, len(pairs)), "right") - 1]
        ]
        rows = order[self.chance[order] == top[pair[order]]]
        first, stop = pair[rows].searchsorted(pairs), pair[rows].searchsorted(pairs, "right")
        likeliest: Ints = self.rows.destination[rows[(first + stop) // 2]]
        return likeliest

    @cached_property
    def _kind(self) -> Ints:
        """A number for each row, equal for rows that differ only in action and probability."""
        rows = self.rows
        return kinds_of(rows.label, rows.reward, rows.destination, self.source)[0]

    def _rows_under(self, policy: Floats) -> tuple[Ints, Floats]:
        """The first row of each kind that can happen, by state, and the kind's whole chance."""
        share = np.append(policy, 1.0)[self.rows.pair]
        taken = np.flatnonzero(share)
        chances = totals(self._kind[taken], (self.rows.probability * share)[taken])
        _, first = np.unique(self._kind[taken], return_index=True)
        kept = taken[np.sort(first)]
        kept = kept[chances[self._kind[kept]] > 0]
        kept = kept[np.argsort(self.source[kept], kind="stable")]
        return kept, chances[self._kind[kept]]

    def _rows_apart(self, policy: Floats) -> tuple[Ints, Floats]:
        chances = self.rows.probability * np.append(policy, 1.0)[self.rows.pair]
        kept = np.flatnonzero(chances)
        kept = kept[np.argsort(self.source[kept], kind="stable")]
        return kept, chances[kept]

    def _where(self, pair: int) -> str:
        if pair == self.actions.pairs:
            return "of starting"
        state = self.states[self.actions.state_of_pair[pair]]
        return f"from {state!r} under action {self.actions.names[pair]!r}"
