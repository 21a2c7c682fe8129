"""Installs the package as users do, into new environments outside the checkout.

NEWEST_NODE_BIN is a folder with the newest Node, which .ci/steps/70-install.sh provides.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import urlopen

import gymnasium as gym
import pytest

import pacman_gym  # noqa: F401  Registers the ids.
from support import CLI, ROOT, SMALL, run

PLAY = f"""
import gymnasium as gym, json, pacman_gym
from gymnasium.utils.env_checker import check_env
check_env(gym.make("{SMALL}").unwrapped, skip_render_check=True)
pacman_gym.save_report([pacman_gym.evaluate(lambda _: 2, "{SMALL}", 2, max_steps=9)], "report.html")
assert pacman_gym.evaluate("dqn-small", "{SMALL}", 1, max_steps=9).mean_steps == 9
envs = MAKE
envs.reset(seed=0)
scores = [envs.step([2, 3])[4]["score"].tolist() for _ in range(8)]
print(json.dumps([gym.__version__, pacman_gym.__file__, scores]))
"""
THREADED = f'gym.make_vec("{SMALL}", 2, threads=2)'


def install_and_play(folder, make, *requirements, node="node"):
    """Returns the version of Gymnasium. The package runs with `node` as the only program on the PATH."""
    run(sys.executable, "-m", "venv", "--without-pip", folder / "venv")
    python = folder / "venv" / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-compile", *requirements, cwd=folder)
    node = Path(run(node, "-p", "process.execPath").strip())
    (folder / "bin").mkdir()
    shutil.copy(node, folder / "bin") if sys.platform == "win32" else (folder / "bin/node").symlink_to(node)
    variables = os.environ | {"PATH": str(folder / "bin")}
    version, location, scores = json.loads(
        run(python, "-c", PLAY.replace("MAKE", make), cwd=folder, env=variables)
    )

    assert Path(location).is_relative_to(folder / "venv")
    assert "Best game" in (folder / "report.html").read_text("utf-8")
    here = gym.make_vec(SMALL, 2)
    here.reset(seed=0)
    assert scores == [here.step([2, 3])[4]["score"].tolist() for _ in range(8)]
    return version


def check_commands(folder):
    """After `install_and_play`, with no npm package anywhere."""
    program = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "pacman-gym"
    settings = {"cwd": folder, "env": os.environ | {"PATH": str(folder / "bin")}}
    [onnx, *_] = sorted((ROOT / "test/release/fixtures/0.1.0/onnx").glob("*.onnx"))
    for arguments in (["eval", "greedy", "cnn-small"], ["eval", onnx]):
        arguments += ["--episodes", 2, "--max-steps", 30, "--json"]
        assert run(program, *arguments, **settings) == run(*CLI, *arguments)
    run(program, "watch", "ppo-classic", "--max-steps", 5, "--gif", "game.gif", **settings)
    assert (folder / "game.gif").read_bytes().startswith(b"GIF89a")
    run(program, "train", "--steps", 10_000, "--threads", 2, "--eval-episodes", 0, "--out", "run", **settings)
    assert (folder / "run/agent.json").is_file()
    shutil.copy(ROOT / "dist/examples/own-parts.js", folder / "mine.mjs")
    assert "Chase-v0" in run(program, "--import", "mine.mjs", "envs", **settings)

    with subprocess.Popen(
        [program, "play", "--port", "0", "--json"], stdout=subprocess.PIPE, **settings
    ) as page:
        try:
            url = json.loads(page.stdout.readline())["url"]
            script = re.search(r'src="\./(.*?)"', urlopen(url).read().decode())[1]
            assert urlopen(url + script).read()
        finally:
            page.terminate()


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """Built from the source archive, which shows that one to be complete too."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "hatchling", "build", "--target", "sdist", "--directory", folder, cwd=ROOT)
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", *folder.glob("*.tar.gz"), cwd=folder)
    [built] = folder.glob("*.whl")
    return built


def test_the_wheel_is_typed_and_serves_every_platform(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        licences = archive.read("pacman_gym/node/THIRD-PARTY-LICENSES.txt").decode()
        server = b"".join(archive.read(name) for name in names if "/chunks/" in name).decode()
    assert wheel.name.endswith("-py3-none-any.whl")
    assert "pacman_gym/py.typed" in names
    platforms = {name.split("/")[3].partition("-")[0] for name in names if name.endswith(".node")}
    assert platforms == {"darwin", "linux", "win32"}
    assert all(f"== {name} " in licences for name in ("zeromq", "onnxruntime-web", "@tensorflow/tfjs-core"))
    assert "David Bau" in licences, "seedrandom's, which is only in its README"
    assert server.count("PROGRAM = {") == 1, "the compiled step loop, shared with the workers"


def test_the_wheel_holds_only_the_package_and_what_node_runs(wheel):
    node = r"node/(dist/playground/.*|.*\.(m?js|json|node|wasm)|THIRD-PARTY.*)"
    wanted = re.compile(rf"pacman_gym/(\w+\.py|py\.typed|{node})|pacman_gym-.*\.dist-info/.*")
    with zipfile.ZipFile(wheel) as archive:
        assert [name for name in archive.namelist() if not wanted.fullmatch(name)] == []
    assert wheel.stat().st_size < 18e6


def test_the_wheel_works_on_the_newest_node(wheel, tmp_path):
    node = Path(os.environ["NEWEST_NODE_BIN"]) / "node"
    assert install_and_play(tmp_path, THREADED, wheel, node=node) >= "1.1"
    check_commands(tmp_path)


def test_the_wheel_works_on_the_gymnasium_that_cleanrl_pins(wheel, tmp_path):
    make = (
        f'gym.vector.SyncVectorEnv([lambda: gym.wrappers.RecordEpisodeStatistics(gym.make("{SMALL}"))] * 2)'
    )
    assert install_and_play(tmp_path, make, wheel, "gymnasium==0.29.1") == "0.29.1"


def test_it_installs_from_a_git_url(tmp_path):
    assert install_and_play(tmp_path, THREADED, f"git+{ROOT.as_uri()}") >= "1.1"
    check_commands(tmp_path)
