"""Times the Python side beside its references, in alternating runs, and prints steps a second as JSON.

node scripts/python.mjs peers    # once, and optional: installs the other environments
node scripts/python.mjs run bench/python/main.py
"""

import argparse
import json
import re
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from workloads import ROOT

PEERS_PYTHON = ROOT / ".cache/peers" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")

# A name, its function in workloads.py, and that function's arguments.
OURS: dict[str, tuple[str, dict[str, Any]]] = {
    "vector": ("vector", {"count": 1024, "observation": "vector"}),
    "features": ("vector", {"count": 1024}),
    "features-2-threads": ("vector", {"count": 1024, "threads": 2}),
    "pixels": ("vector", {"count": 256, "observation": {"type": "pixels", "color": False}}),
    "single": ("single", {}),
    "round-trip": ("round_trip", {}),
}
PEERS: dict[str, tuple[str, dict[str, Any]]] = {
    "ale-single": ("ale_single", {}),
    "ale-vector": ("ale_vector", {"count": 256}),
    "envpool-atari": ("envpool_task", {"task": "MsPacman-v5", "count": 256}),
    "envpool-jumanji": ("envpool_task", {"task": "Jumanji/PacMan-v1", "count": 256}),
    "jumanji": ("jumanji_pacman", {"count": 256}),
    "pufferlib": ("pufferlib_pacman", {"count": 1024}),
}
COMPARISONS = [
    *((ours, peer) for ours in ("vector", "features") for peer in ("yardstick", "jumanji", "pufferlib")),
    ("pixels", "ale-vector"),
    ("pixels", "envpool-atari"),
    ("single", "ale-single"),
    ("round-trip", "single"),  # How many bare round trips a step costs.
]


class UnavailableError(Exception):
    pass


class Worker:
    """A process that has set up one workload, and is idle between its runs."""

    def __init__(self, python: Path, function: str, arguments: dict[str, Any], folder: Path) -> None:
        if not python.exists():
            raise UnavailableError('Run "node scripts/python.mjs peers" first.')
        self._log = folder / "stderr"
        with self._log.open("w") as log:
            command = [str(python), str(ROOT / "bench/python/workloads.py"), function, json.dumps(arguments)]
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                command, stdin=pipe, stdout=pipe, stderr=log, bufsize=0, cwd=folder
            )

    def rate(self, seconds: float) -> float:
        assert self._process.stdin
        assert self._process.stdout
        try:
            self._process.stdin.write(b"%f\n" % seconds)
            return float(self._process.stdout.readline())
        except (OSError, ValueError):
            status = self._process.wait()
            last_words = self._log.read_text().strip().rpartition("\n")[2]
            raise UnavailableError(last_words or f"It exited with status {status}.") from None

    def close(self) -> None:
        self._process.communicate()


class Yardstick:
    def rate(self, seconds: float) -> float:
        return float(subprocess.check_output(["node", ROOT / "bench/yardstick.mjs", "1024", str(seconds)]))

    def close(self) -> None:
        pass


def spread(values: list[float], digits: int | None = None) -> dict[str, float]:
    summary = {"median": statistics.median(values), "min": min(values), "max": max(values)}
    return {key: round(value, digits) for key, value in summary.items()}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="of each run")
    parser.add_argument("--only", default=".*", help="a regular expression for whole names: yardstick|vector")
    parser.add_argument("--peers", type=Path, default=PEERS_PYTHON, help="the Python that has the peers")
    ppo = parser.add_argument_group("the sizes of sb3-ppo")
    for flag, default in {"--games": 256, "--horizon": 32, "--minibatch": 1024, "--epochs": 2}.items():
        ppo.add_argument(flag, type=int, default=default)
    ppo.add_argument("--hidden", type=int, nargs="+", default=[64, 64])
    return parser.parse_args()


def measure(args: argparse.Namespace, scratch: str) -> dict[str, Any]:
    sizes = {name: getattr(args, name) for name in ("games", "horizon", "minibatch", "epochs", "hidden")}
    workloads = OURS | {"sb3-ppo": ("sb3_ppo", sizes)} | PEERS
    workers: dict[str, Worker | Yardstick] = (
        {"yardstick": Yardstick()} if re.fullmatch(args.only, "yardstick") else {}
    )
    unavailable = {}
    for name in filter(re.compile(args.only).fullmatch, workloads):
        print(f"Warming up {name}", file=sys.stderr)
        python = args.peers.absolute() if name in PEERS else Path(sys.executable)
        function, arguments = workloads[name]
        try:
            worker = Worker(python, function, arguments, Path(tempfile.mkdtemp(dir=scratch)))
            worker.rate(args.seconds)
            workers[name] = worker
        except UnavailableError as error:
            unavailable[name] = str(error)

    rates: dict[str, list[float]] = {name: [] for name in workers}
    for number in range(args.rounds):
        print(f"Round {number + 1} of {args.rounds}", file=sys.stderr)
        for name, runner in workers.items():
            rates[name].append(runner.rate(args.seconds))
    for runner in workers.values():
        runner.close()

    ratios = {
        f"{first} / {second}": spread([a / b for a, b in zip(rates[first], rates[second], strict=True)], 3)
        for first, second in COMPARISONS
        if first in rates and second in rates
    }
    return {
        "stepsPerSecond": {name: spread(values) for name, values in rates.items()},
        "ratios": ratios,
        "unavailable": unavailable,
        "settings": {name: workloads[name][1] for name in rates if name in workloads},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        print(json.dumps(measure(parse_arguments(), temporary), indent=2))
