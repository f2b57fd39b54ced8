"""RMS error against episodes: this run, and the mean of many."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from tdsim.engine.averages import Average
from tdsim.engine.replay.history import Track
from tdsim.model.arrays import Floats
from tdsim.model.learning.algorithm import PREDICTION
from tdsim.model.parameters import UNWEIGHTED_ERROR, WEIGHTED_ERROR
from tdsim.ui.panels.common.averaged import AveragedView
from tdsim.ui.panels.common.buttons import scene_switch
from tdsim.ui.panels.common.curves import chosen_last
from tdsim.ui.panels.common.readouts import divergence_warning, spoken
from tdsim.ui.panels.common.view import Table
from tdsim.ui.panels.features.conditions import any_has_features, on_baird
from tdsim.ui.plotting.axes import Axis
from tdsim.ui.plotting.scales import round_up
from tdsim.ui.plotting.value_ranges import value_range
from tdsim.ui.plotting.wording import learner_names, learner_wordings
from tdsim.ui.state.picture import Picture
from tdsim.ui.state.pins import pins_for
from tdsim.ui.theme import theme
from tdsim.ui.theme.painting import Line, cover_with_message, draw_message
from tdsim.ui.widgets.basics import Button

_ALIKE_DECIMALS = 9
_STRAY = 3  # standard deviations: the room left for a single run to stray from the mean
_ROUND_TOPS = (1, 1.5, 2, 3, 4, 6, 8)


class ErrorView(AveragedView):
    title = "RMS error"
    usual_room = 1.0, 1.6

    def build(self) -> None:
        self._heights: tuple[object, float, float] = (None, 0.0, 0.0)
        tip = "Weight each state’s error by μ, its share of the visits"
        self._weighting = Button("μ", self._reweigh, "quiet", name="Weighted error", tip=tip)
        self._log_x = scene_switch(self.store, "log_episodes", "log x", "Logarithmic episode axis")
        self._log_y = scene_switch(self.store, "log_error", "log y", "Logarithmic error axis")
        for button in (self._weighting.checkable(), self._log_x, self._log_y):
            self.header.addWidget(button)

    def _reweigh(self) -> None:
        scene = self.store.scene
        other = UNWEIGHTED_ERROR if scene.weighted_error else WEIGHTED_ERROR
        usual = replace(scene, error=None)
        is_usual = usual.weighted_error != scene.weighted_error
        self.store.edit(usual if is_usual else replace(scene, error=other))

    def _show_weighting(self) -> None:
        """The choice is offered only with features, or if the scene has made it."""
        scene, weighted = self.scene, self.scene.weighted_error
        offered = scene.task == PREDICTION and (any_has_features(scene) or scene.error is not None)
        self._weighting.setVisible(offered)
        self._weighting.setChecked(weighted)
        which = "μ-weighted" if weighted else "Unweighted"
        self.heading.setText(f"{which} {self.title}" if offered else self.title)

    @property
    def _means(self) -> Mapping[int, Average | None]:
        """None while hidden. They still set the axis, so that revealing them moves nothing."""
        return {} if self.scene.means_hidden else self.picture.averages

    @property
    def _means_alone(self) -> bool:
        """The means take this run's place, unless a learner turns out to have none."""
        return self.hides("run") and all(self.picture.averages.values())

    def looks_the_same_in(self, picture: Picture) -> bool:
        """Errors are measured between episodes, so a step within one changes nothing."""
        old, new = self.scene, picture.scene
        return (
            old.position != new.position
            and old.at(old.position.episodes) == new.at(new.position.episodes)
            and picture.averages == self.picture.averages
            and not (picture.ghosts or self.picture.ghosts)
        )

    def redraw(self) -> None:
        scene = self.scene
        self._log_x.setChecked(scene.log_episodes)
        self._log_y.setChecked(scene.log_error)
        self._show_weighting()
        name = "mean RMS error" if self._means_alone else "RMS error"
        self.begin_plot(Axis(name, *self._error_range(), scene.log_error))
        if self.frame.truth is not None:
            self._draw_pins()
            if self._means_alone:
                self._draw_means_so_far()
            else:
                self._draw_ghosts()
                self._draw_learners()
                self._draw_present()
            self.plot.warnings = self._find_warnings()
        self.plot.end()
        self.caption.set_text(*self._about_means())

    def _draw_pins(self) -> None:
        """A pin is drawn as its mean or, if it has none, as its run."""
        for pin in pins_for(self.scene, self.store.pins, by_episode=True):
            mean = None if self.scene.means_hidden else pin.average
            curve = (mean.milestones, mean.mean) if mean else (pin.milestones, pin.errors)
            x, y = self.on_axis(*curve)
            pen = theme.pen(theme.pinned_colour(pin.scene.chosen), theme.MEDIUM)
            notes = ("pinned mean" if mean else "pinned run", "pinned")
            self.plot.curve(x, y, pen, *pin.names(self.scene), notes=notes)

    def _draw_means_so_far(self) -> None:
        """They stop at the present episode, to give nothing away before a reveal."""
        plot, scene = self.plot, self.scene
        for number, before in self.picture.ghost_averages.items():
            if before and number in self.ghosts:
                pen = theme.pen(theme.faint(theme.learner_colour(number)), theme.MEDIUM)
                x, mean, _ = self._so_far(before)
                plot.curve(x, mean, pen)
        for number, average in self.picture.averages.items():
            assert average
            colour, (x, mean, error) = theme.learner_colour(number), self._so_far(average)
            if len(x):
                notes = (f"mean {self.value_text(mean[-1])}",)
                pen, names = theme.pen(colour, theme.THICK + 1), learner_wordings(scene, number)
                plot.band(x, mean - 2 * error, mean + 2 * error, colour)
                plot.curve(x, mean, pen, *names, notes=notes)
                plot.markers(x[-1:], {number: mean[-1:]})

    def _so_far(self, average: Average) -> list[Any]:
        past = average.milestones <= self.scene.position.episodes
        columns = average.mean[past], average.standard_error[past]
        return self.on_axis(average.milestones[past], *columns)

    def _draw_ghosts(self) -> None:
        means = {} if self.scene.means_hidden else self.picture.ghost_averages
        for number, track in self.ghosts.items():
            colour = theme.faint(theme.learner_colour(number))
            x, y = self._run_of(track)
            self.plot.curve(x, y, theme.pen(colour, theme.THICK))
            if average := means.get(number):
                x, y = self.on_axis(average.milestones, average.mean)
                self.plot.curve(x, y, theme.pen(colour, theme.THIN))
            self.plot.name(x, y, theme.faint(theme.learner_colour(number), 0.7), "before")

    def _draw_learners(self) -> None:
        """Each is named at the end of its mean, or without one, of this run."""
        plot, scene = self.plot, self.scene
        for number in scene.learners:
            colour, names = theme.learner_colour(number), learner_wordings(scene, number)
            if average := self._means.get(number):
                x, mean, error = self.on_axis(
                    average.milestones, average.mean, average.standard_error
                )
                notes = f"mean of {average.runs} runs", f"mean of {average.runs}", "mean"
                plot.band(x, mean - 2 * error, mean + 2 * error, colour)
                plot.curve(x, mean, theme.pen(colour, theme.THIN), *names, notes=notes)
            else:
                plot.name(*self._run_of(self.frame.tracks[number]), colour, *names)
        for number in chosen_last(scene):
            pen = theme.pen(theme.learner_colour(number), theme.THICK)
            plot.curve(*self._run_of(self.frame.tracks[number]), pen)

    def _draw_present(self) -> None:
        now, (across, up) = self.scene.position.episodes, self.plot.axes
        if now >= across.low:
            self.plot.vertical(now, theme.pen(theme.palette().muted))
            latest = {number: track.errors[-1:] for number, track in self.frame.tracks.items()}
            self.plot.markers([now], {n: each for n, each in latest.items() if each >= up.low})

    def _run_of(self, track: Track) -> tuple[Floats, Floats]:
        milestones, errors = track.milestones, track.errors
        if track.diverged_at:  # the curve leaves through the top
            before = milestones < track.diverged_at
            milestones = np.append(milestones[before], track.diverged_at)
            errors = np.append(errors[before], np.inf)
        x, y = self.on_axis(milestones, errors)
        return x, y

    def _error_range(self) -> tuple[float, float]:
        """From the first errors and the averages, which do not change during play."""
        scene, averages = self.scene, self.picture.averages
        low, high = value_range(scene)
        firsts = tuple(track.errors.item(0) for track in self.frame.tracks.values())
        means = tuple(filter(None, averages.values()))
        wild = high - low
        if on_baird(scene):  # where a curve that runs away is the point
            peaks = (float(np.fmax.reduce(each.mean, initial=0)) for each in means)
            wild = max([wild, *(10 * peak for peak in peaks if math.isfinite(100 * peak))])
        bottom, top = _span(firsts, means, wild, 0 if self._means_alone else _STRAY)
        if self.averages_pending and self._heights[0] is scene.environment:
            bottom, top = self._heights[1], max(top, self._heights[2])  # until they all arrive
        self._heights = (scene.environment, bottom, top)
        return (bottom, round_up(top)) if scene.log_error else (0, top)

    def _about_means(self) -> tuple[str, ...]:
        if self.frame.truth is None or (self.scene.means_hidden and not self._means_alone):
            return ("",)
        own_code = [bool(learner.code) for learner in self.scene.learners.values()]
        if all(own_code):
            return ("own code is not averaged",)
        return self.means_caption(", except own code" * any(own_code))

    def paint(self, painter: QPainter, box: QRectF) -> None:
        if self.frame.truth is None:
            cover_with_message(painter, box, self.describe())
        elif why := self._why_empty():
            draw_message(painter, self.plot.area, why)
        elif not self._means_alone:
            self.label_run(painter)

    def _why_empty(self) -> str:
        if self.scene.position.episodes >= self.plot.axes[0].low or any(self._means.values()):
            return ""
        return "The curves begin after episode 1: a logarithmic axis has no 0."

    def _find_warnings(self) -> list[Line]:
        lines = []
        for number, track in self.frame.tracks.items():
            if track.diverged_at:
                lines.append(divergence_warning(track, number))
            elif track.errors[-1] > self.plot.axes[1].high:
                lines.append(Line(f"off the scale: {self.value_text(track.errors[-1], 2)}", number))
            elif twin := self._twin_of(number):
                lines.append(Line(f"the same curve as learner {twin}", number))
            if (average := self._means.get(number)) and average.diverged_runs:
                lines.append(
                    Line(f"{average.diverged_runs} of {average.runs} runs diverge", number)
                )
        return lines

    def _twin_of(self, number: int) -> int | None:
        """An earlier learner with the same errors so far: one curve then hides the other."""
        tracks = self.frame.tracks
        errors = tracks[number].errors
        for other in range(1, number):
            theirs = tracks[other].errors if other in tracks else errors[:0]
            alike = 10.0 ** -self.scene.environment.decimals(_ALIKE_DECIMALS)
            ends_alike = len(theirs) == len(errors) > 1 and abs(theirs[-1] - errors[-1]) < alike
            if ends_alike and abs(theirs - errors).max() < alike:
                return other
        return None

    def readout(self, at: QPointF) -> Sequence[Line]:
        if self.frame.truth is None or not self.plot.area.contains(at):
            return ()
        pointed = self.plot.from_pixels(at)[0]
        tracks, averages = self.frame.tracks.values(), self._means.values()
        known = [each.milestones for each in (*tracks, *averages) if each]
        milestones = known[0] if pointed <= known[0][-1] else np.concatenate(known)
        return self._lines_at(int(milestones[np.abs(milestones - pointed).argmin()]))

    def _lines_at(self, episodes: int) -> list[Line]:
        lines = [Line(f"After {episodes:,} episodes")]
        for number, name in learner_names(self.scene).items():
            track, average = self.frame.tracks[number], self._means.get(number)
            said = [self.value_text(error) for error in track.errors[track.milestones == episodes]]
            if average:
                said += [
                    f"mean {self.value_text(mean)}"
                    for mean in average.mean[average.milestones == episodes]
                ]
            lines.append(Line(f"{name}: {', '.join(said) or '–'}", number))
        return lines

    def describe(self) -> str:
        if self.frame.truth is None:
            return f"No error can be measured: {self.frame.why_no_truth}."
        lines = self._lines_at(self.scene.position.episodes) + list(self.plot.warnings)
        return f"{spoken(lines)}. {self._why_empty()}".strip()

    def table(self) -> Table:
        runs = {n: (track.milestones, track.errors) for n, track in self.frame.tracks.items()}
        return self.curves_table("episodes", runs, self._means)


def _span(
    firsts: tuple[float, ...], averages: tuple[Average, ...], wild: float, stray: float
) -> tuple[float, float]:
    """A learner whose error passes `wild` is left out, or it would flatten the others' curves."""
    tame = np.concatenate([firsts, *(each.mean for each in averages if each.mean.max() < wild)])
    tame = tame[tame > 0]
    strays = [each.mean + stray * each.standard_error * each.runs**0.5 for each in averages]
    peaks = [peak for each in strays if (peak := each.max()) < wild]
    top = round_up(max(tame.max(initial=0) * 1.2, wild / 20, *peaks), _ROUND_TOPS)
    least = tame.min(initial=top) / 2 if averages else top / 100
    return min(10.0 ** math.floor(math.log10(max(least, top * 1e-5))), top / 10), top
