"""What the Gymnasium env and the PettingZoo env have in common: each is one game on the server."""

from __future__ import annotations

from typing import Any

from pacman_gym._conventions import Conventions, fixed_names
from pacman_gym._pool import Link
from pacman_gym._render import Renderer
from pacman_gym._session import Session
from pacman_gym._translate import snake, wire_options


class OneGame(Conventions):
    def _make(
        self,
        make_op: str,
        env_id: str,
        render_mode: str | None,
        tile_size: int | None,
        options: dict[str, Any],
    ) -> dict[str, Any]:
        self._renderer = Renderer(render_mode, tile_size)
        link = Link.take_from(options)
        self._session = Session(link, make_op, env=env_id, options=wire_options(options))
        description = self._session.description
        self._info_keys = [snake(key) for key in description["infoKeys"]]
        self._action_count: int = description["actionSpace"]["n"]
        self.max_steps: int = description["maxSteps"]
        self._fixed_names = fixed_names(description)
        return description

    def render(self) -> Any:
        """A picture for `rgb_array`, text for `ansi`, and None for `human`, which draws in the terminal."""
        return self._renderer.render(self._session)

    def snapshot(self) -> bytes:
        """The whole game, its random stream included, for `restore`."""
        return self._session.snapshot()

    def episode_seed(self) -> str:
        """A seed with which `reset` plays this episode again, even if it was begun without one."""
        return self._session.episode_seed()

    def replay(self) -> dict[str, Any]:
        """The episode so far. Saved with `json.dump`, it is a file for "pacman-gym watch"."""
        return dict(self._session.ask("replay").header["replay"])

    def close(self) -> None:
        """Frees the game on the server. It never blocks for long, and `reset` opens the env again."""
        self._session.close()
