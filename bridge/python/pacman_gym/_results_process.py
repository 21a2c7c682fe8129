"""Has Node work on finished evaluations, so that Python's statistics and reports are those of TypeScript."""

from __future__ import annotations

import json
import subprocess
from typing import Any, Literal

from pacman_gym._private_server import find_node, find_script
from pacman_gym._translate import pythonise_message
from pacman_gym.errors import InputError, ServerError


def ask_node(task: Literal["load", "compare", "report"], results: list[str]) -> Any:
    """`results` holds the text of a results file for each agent."""
    done = subprocess.run(
        [find_node(), find_script("results.js", "bridge/results-requests.js")],
        input=json.dumps({"task": task, "results": results}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    _, found, text = done.stdout.partition("\nanswer:")
    if done.returncode != 0 or not found:
        raise ServerError(f"Node ended with status {done.returncode}. Its stderr:\n{done.stderr[-2000:]}")
    reply = json.loads(text.partition("\n")[0])
    if "error" in reply:
        raise InputError(pythonise_message(reply["error"]))
    return reply["value"]
