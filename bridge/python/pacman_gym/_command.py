"""The `pacman-gym` command, which the wheel carries beside the server."""

import os
import re
import subprocess
import sys

from pacman_gym._node import find_node, find_script
from pacman_gym.errors import ServerError

_MODULE = re.compile(r"\.[cm]?[jt]s$")


def command_line(*arguments: str) -> list[str]:
    script = find_script("cli/main.js")
    # Only a wheel has this hook. It slows the start, so it is loaded only for a module of the user's.
    hook = script.parents[1] / "resolve-to-wheel.mjs"
    is_needed = hook.is_file() and any(_MODULE.search(argument) for argument in arguments)
    return [find_node(), *(["--import", hook.as_uri()] if is_needed else []), str(script), *arguments]


def main() -> None:
    try:
        command = command_line(*sys.argv[1:])
    except ServerError as error:
        sys.exit(f"error: {error}")
    if sys.platform == "win32":  # There, exec returns to the shell at once.
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)
