"""The render modes. The server draws; `human` shows its text in the terminal, so it needs no display."""

from __future__ import annotations

import sys
import time
from typing import Any

import numpy as np

from pacman_gym._arrays import Array, to_array
from pacman_gym._session import Session
from pacman_gym.errors import InputError

RENDER_MODES = ("human", "ansi", "rgb_array")
FRAMES_PER_SECOND = 8
_CLEAR_SCREEN = "\x1b[H\x1b[J"


def render_metadata() -> dict[str, Any]:
    return {"render_modes": list(RENDER_MODES), "render_fps": FRAMES_PER_SECOND}


class Renderer:
    def __init__(self, mode: str | None, tile_size: int | None) -> None:
        self.set_mode(mode)
        self._tile_size = tile_size
        self._shown_at = 0.0

    def set_mode(self, mode: str | None) -> None:
        if mode is not None and mode not in RENDER_MODES:
            raise InputError(f"Unknown render_mode {mode!r}. Choose from: {', '.join(RENDER_MODES)}.")
        self.mode = mode

    def render(self, session: Session, index: int | None = None) -> Array | str | None:
        if self.mode is None:
            raise InputError(f"render() needs an env made with a render_mode: {', '.join(RENDER_MODES)}.")
        if self.mode == "rgb_array":
            header, frames = session.ask("render", mode="rgb", tileSize=self._tile_size, index=index)
            return to_array(frames[0], np.uint8).reshape(header["height"], header["width"], 3)
        text: str = session.ask("render", mode="ansi", index=index).header["text"]
        if self.mode == "ansi":
            return text
        self._show(text)
        return None

    def _show(self, text: str) -> None:
        if sys.stdout.isatty():
            frame_seconds = 1 / FRAMES_PER_SECOND
            time.sleep(min(frame_seconds, max(0.0, self._shown_at + frame_seconds - time.monotonic())))
            self._shown_at = time.monotonic()
            text = _CLEAR_SCREEN + text
        encoding = sys.stdout.encoding or "utf-8"
        print(text.encode(encoding, "replace").decode(encoding), flush=True)
