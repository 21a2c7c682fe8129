"""Finds Node.js, and the scripts of ours that it runs."""

import re
import shutil
import subprocess
from pathlib import Path

from pacman_gym.errors import ServerError

_INSTALL_NODE = (
    "Install Node.js 22.12 or later (or a 20 from 20.19) from https://nodejs.org, or with your package "
    'manager (for example "conda install -c conda-forge nodejs").'
)

_PACKAGE = Path(__file__).resolve().parent


def find_node() -> str:
    node = shutil.which("node")
    if node is None:
        raise ServerError(
            f'pacman_gym runs its games in Node.js, and "node" is not on the PATH. {_INSTALL_NODE}'
        )
    try:
        answer = subprocess.run([node, "--version"], capture_output=True, text=True, timeout=30).stdout
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ServerError(f"{node} does not run: {error}. {_INSTALL_NODE}") from None
    version = tuple(map(int, re.findall(r"\d+", answer)))
    if not ((20, 19) <= version < (21,) or version >= (22, 12)):  # As `engines` in package.json.
        raise ServerError(
            f"{node} is {answer.strip() or 'of no known version'}, which is not supported. {_INSTALL_NODE}"
        )
    return node


def find_script(name: str) -> Path:
    """A wheel carries the scripts. In a checkout they are the compiler's output."""
    for folder in ("node/dist", "../../../dist"):
        script = _PACKAGE / folder / name
        if script.is_file():
            return script.resolve()
    raise ServerError(
        'The server is not built. Run "npm run build" in the checkout, or reinstall pacman-gym.'
    )
