"""Has Node work on finished evaluations, so that Python's statistics and reports are those of TypeScript."""

from __future__ import annotations

import json
import subprocess
from typing import Any, Literal

from pacman_gym._private_server import find_node, find_script
from pacman_gym._translate import pythonise_message
from pacman_gym.errors import InputError, ServerError

# The answer has a line of its own, since whatever NODE_OPTIONS preloads may print too.
_MARK = "answer:"
_PROGRAM = f"""
import {{ json }} from 'node:stream/consumers';
const {{ answer }} = await import(process.argv[1]);
console.log('\\n{_MARK}' + JSON.stringify(answer(await json(process.stdin))));
"""


def ask_node(task: Literal["load", "compare", "report"], results: list[str]) -> Any:
    """`results` holds the text of a results file for each agent."""
    module = find_script("results.js", "bridge/results-requests.js")
    done = subprocess.run(
        [find_node(), "--input-type=module", "--eval", _PROGRAM, module.as_uri()],
        input=json.dumps({"task": task, "results": results}),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    _, found, text = done.stdout.partition(f"\n{_MARK}")
    if done.returncode != 0 or not found:
        raise ServerError(f"Node ended with status {done.returncode}. Its stderr:\n{done.stderr[-2000:]}")
    reply = json.loads(text.partition("\n")[0])
    if "error" in reply:
        raise InputError(pythonise_message(reply["error"]))
    return reply["value"]
