"""Python's values and snake_case names, to and from the wire's JSON and camelCase."""

from __future__ import annotations

import difflib
import json
import operator
import os
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from pacman_gym._maze_files import resolve_maze
from pacman_gym.errors import InputError, UnknownKeywordError

Seed = int | str

_CAMEL_WORD = re.compile(r"\b[a-z][a-z0-9]*(?:[A-Z][a-z0-9]*)+\b")
_UNKNOWN_KEY = re.compile(r"Unknown [\w ]*(option|argument|setting|field) ")
_UNKNOWN_KEYWORD = re.compile(r'Unknown option "(\w+)"')
_LOAD_YOUR_OWN = re.compile(r"If it is your own, .*")
_LARGEST_EXACT_JSON_INTEGER = 2**53 - 1
_RESET_OPTIONS = ("state", "maze_id", "variant_id")


def camel(name: str) -> str:
    return re.sub(r"(?<=[a-z0-9])_([a-z])", lambda match: match[1].upper(), name)


@lru_cache(maxsize=1024)
def snake(name: str) -> str:
    return re.sub(r"[A-Z]", lambda match: f"_{match[0].lower()}", name)


def is_list(value: Any) -> bool:
    """Any sequence counts, such as a range, an array or OmegaConf's ListConfig, but text does not."""
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes | bytearray)


def rename_keys(value: Any, rename: Any) -> Any:
    if isinstance(value, Mapping):
        return {rename(str(key)): rename_keys(item, rename) for key, item in value.items()}
    if is_list(value):
        return [rename_keys(item, rename) for item in value]
    return value


def wire_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """An option that is None keeps its default."""
    given = {name: value for name, value in options.items() if value is not None}
    if "maze" in given:
        maze = given["maze"]
        given["maze"] = [resolve_maze(entry) for entry in maze] if is_list(maze) else resolve_maze(maze)
    return dict(rename_keys(given, _option_key))


def take_step_limit(options: dict[str, Any]) -> Any:
    """Removes Gymnasium's `max_episode_steps`, in which -1 means none."""
    limit = options.pop("max_episode_steps", None)
    return None if limit == -1 else limit


def _option_key(name: str) -> str:
    if _CAMEL_WORD.fullmatch(name):
        raise InputError(f'Unknown option "{name}". Options are snake_case in Python: "{snake(name)}".')
    return camel(name)


def wire_seed(seed: Seed | None) -> Any:
    if seed is None or isinstance(seed, str):
        return seed
    try:
        number = operator.index(seed)
    except TypeError:
        number = -1
    if number < 0:
        raise InputError(f"A seed is a non-negative integer or a string, not {seed!r}.")
    return number if number <= _LARGEST_EXACT_JSON_INTEGER else {"digits": str(number)}


def wire_reset_options(options: Mapping[str, Any] | None) -> dict[str, Any]:
    if options is None:
        return {}
    if not isinstance(options, Mapping):
        raise InputError(f"reset() takes its options as a dict, not {type(options).__name__}.")
    for key, value in options.items():
        # Minari's DataCollector hands its own option on, and PettingZoo's API tests send {"options": 1}.
        is_of_a_library = key == "minari_autoseed" or (key == "options" and isinstance(value, int))
        if key not in _RESET_OPTIONS and not is_of_a_library:
            near = difflib.get_close_matches(snake(str(key)), _RESET_OPTIONS, n=1, cutoff=0.8)
            raise InputError(
                f'Unknown reset option "{key}". '
                + "".join(f'Did you mean "{meant}"? ' for meant in near)
                + f"Choose from: {', '.join(_RESET_OPTIONS)}, and on a vector env reset_mask."
            )
    return {
        "state": rename_keys(options.get("state"), camel),
        "mazeId": options.get("maze_id"),
        "variantId": options.get("variant_id"),
    }


def encode_fields(**fields: Any) -> bytes:
    """The inside of a JSON object, without the fields that are None."""
    given = {name: value for name, value in fields.items() if value is not None}
    try:
        return json.dumps(given, separators=(",", ":"), allow_nan=False, default=_to_json)[1:-1].encode()
    except (TypeError, ValueError):
        raise InputError(
            f"{_find_unsendable(given)}. Use finite numbers, strings, lists and dicts."
        ) from None


def _to_json(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    if is_list(value):
        return list(value)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError


def _find_unsendable(value: Any, path: str = "") -> str:
    for key, item in value.items() if isinstance(value, dict) else ():
        try:
            json.dumps(item, allow_nan=False, default=_to_json)
        except (TypeError, ValueError):
            return _find_unsendable(item, f"{path}.{snake(key)}")
    return f'Bad value for "{path.removeprefix(".options")[1:]}": {value!r:.60}'


def refusal(message: str) -> InputError:
    """For a message that is in Python's terms. An unknown keyword is also what Python itself would raise."""
    keyword = _UNKNOWN_KEYWORD.match(message)
    if keyword is None:
        return InputError(message)
    return UnknownKeywordError(f"{message} (unexpected keyword argument '{keyword[1]}')")


def pythonise_message(message: str, sent: Any = None) -> str:
    """Respells the keys in a server's message. The caller's own strings and the values on offer stay."""
    message = _LOAD_YOUR_OWN.sub(
        'If it is your own, run "pacman-gym serve --import FILE" with the module that registers it, '
        "and pass that server's address.",
        message,
    )
    kept = set(_CAMEL_WORD.findall(repr(rename_keys(sent, snake))))
    if not _UNKNOWN_KEY.match(message):
        kept.update(_CAMEL_WORD.findall(message.partition("Choose from:")[2]))
    return _CAMEL_WORD.sub(lambda match: match[0] if match[0] in kept else snake(match[0]), message)
