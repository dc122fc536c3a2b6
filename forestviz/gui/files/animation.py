"""The timeline's playback as an animated GIF."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

from forestviz.gui.control.controller import Controller
from forestviz.gui.control.export_views import set_up_animation
from forestviz.gui.control.player import SPLIT_MS, TREE_MS
from forestviz.gui.files.exports import Exports
from forestviz.gui.files.film import Film
from forestviz.gui.files.offscreen import OffscreenRenderer
from forestviz.storage.atomic import replacing
from forestviz.text.language import tr
from forestviz.workers import Cancel

_LAST_MS = 2500


def ask_for_animation(controller: Controller, exports: Exports) -> None:
    def draw_frames(path: Path, renderer: OffscreenRenderer) -> Iterator[str | None]:
        state, frames = renderer.store.state, []
        if (steps := state.steps) is None:
            return
        set_up_animation(renderer.store)
        film = Film(renderer.controller, renderer.holder)
        step = steps.first
        while True:
            renderer.controller.timeline.go_to_step(step)
            yield tr("Drawing step {step:,} of {last:,}…", step=step, last=steps.last)
            film.write_caption()
            yield None
            frames.append(film.frame().convertToFormat(QImage.Format.Format_RGBX8888))
            if step == steps.last:
                break
            step = steps.later(step)
        exports.write(path, partial(_write, path, frames, SPLIT_MS if state.steps_by_split else TREE_MS))

    def start(path: Path) -> None:
        OffscreenRenderer(controller, partial(draw_frames, path))

    exports.ask(tr("Save the playback"), tr("playback"), {".gif": tr("Animated GIF")}, start)


def _write(path: Path, frames: list[QImage], milliseconds: int, cancel: Cancel) -> None:
    from PIL import Image

    def as_image(frame: QImage) -> Image.Image:
        return Image.frombytes("RGBX", (frame.width(), frame.height()), bytes(frame.constBits())).convert(
            "RGB"
        )

    # With a palette for each frame, the background would flicker.
    samples = np.vstack([np.asarray(as_image(frames[place])) for place in (0, len(frames) // 2, -1)])
    palette = Image.fromarray(samples).quantize(method=Image.Quantize.MAXCOVERAGE)
    images = []
    for frame in frames:
        cancel.check()
        images.append(as_image(frame).quantize(palette=palette, dither=Image.Dither.NONE))
    durations = [milliseconds] * (len(images) - 1) + [_LAST_MS]
    with replacing(path) as stream:
        images[0].save(stream, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
