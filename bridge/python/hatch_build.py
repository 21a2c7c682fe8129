"""Puts the server and the command into the wheel, so that an installed package needs nothing but `node`."""

import shutil
import subprocess
import tempfile
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleServer(BuildHookInterface):  # type: ignore[type-arg]
    _folder: tempfile.TemporaryDirectory[str] | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return  # An editable install runs the checkout's own build.
        node = shutil.which("node")
        if node is None:
            raise RuntimeError(
                'Building pacman-gym needs Node.js and npm, and "node" is not on the PATH. '
                "Install Node.js 22.12 or later from https://nodejs.org."
            )
        self._folder = tempfile.TemporaryDirectory(prefix="pacman-gym-build-")
        subprocess.run([node, "scripts/bundle-for-python.mjs", self._folder.name], cwd=self.root, check=True)
        build_data["force_include"][self._folder.name] = "pacman_gym/node"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self._folder:
            self._folder.cleanup()
