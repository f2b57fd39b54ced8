"""Records playback as an animated GIF."""

import io
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from tdsim.files.writing import write_atomically
from tdsim.ui.app.exporting.pictures import image_of
from tdsim.ui.workbench.workbench import Workbench

if TYPE_CHECKING:
    from PIL.Image import Image

_FRAME_MILLISECONDS = 80
_MOST_FRAMES = 200
_WIDEST = 1280
_LAST_FRAME_SECONDS = 1.5


class GifRecorder(QObject):
    """Plays, and takes a picture whenever the scene has moved, until play is paused."""

    finished = Signal(object)  # a function that writes the file; it is slow

    def __init__(self, bench: Workbench, path: Path) -> None:
        super().__init__(bench)
        self._bench, self._path = bench, path
        self._frames: list[tuple[float, Future[Image]]] = []
        self._taken: object = None
        self._reducer = ThreadPoolExecutor(1)
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.timeout.connect(self._take)

    def start(self) -> None:
        self._bench.finish()
        self._timer.start()
        self._take()
        self._bench.player.changed.connect(self._stop_if_paused)
        if not self._bench.player.playing:
            self._bench.player.play()

    def _take(self) -> None:
        if (picture := self._bench.pictures.current) and picture is not self._taken:
            self._taken = picture
            self._bench.stage.finish()
            image = image_of(self._bench, min(1, _WIDEST / self._bench.width()))
            self._frames.append((time.perf_counter(), self._reducer.submit(_with_palette, image)))
            if len(self._frames) == _MOST_FRAMES:
                self._bench.player.pause()

    def _stop_if_paused(self) -> None:
        if self._timer.isActive() and not self._bench.player.playing:
            self._timer.stop()
            self._take()
            self._reducer.shutdown(wait=False)
            self.finished.emit(partial(_write, self._frames, self._path))
            self.deleteLater()


def _with_palette(image: QImage) -> "Image":
    """At once, since a frame in full colour takes four times the memory."""
    from PIL import Image

    size, stride = image.size().toTuple(), image.bytesPerLine()
    colours = Image.frombytes("RGB", size, bytes(image.constBits()), "raw", "BGRX", stride)
    return colours.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


def _write(frames: "Sequence[tuple[float, Future[Image]]]", path: Path) -> None:
    first, *others = (reduced.result() for _, reduced in frames)
    seconds = [b - a for (a, _), (b, _) in pairwise(frames)] + [_LAST_FRAME_SECONDS]
    durations = [max(20, round(each * 1e3, -1)) for each in seconds]
    content = io.BytesIO()
    others = [each if each.size == first.size else each.resize(first.size) for each in others]
    first.save(content, "GIF", save_all=True, append_images=others, duration=durations, loop=0)
    write_atomically(path, content.getvalue())
