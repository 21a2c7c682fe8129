"""Installs the package as users do, into new environments outside the checkout.

NEWEST_NODE_BIN is a folder with the newest Node, which .ci/steps/70-install.sh provides.
"""

import json
import os
import re
import shutil
import sys
import zipfile
from pathlib import Path

import gymnasium as gym
import pytest

import pacman_gym  # noqa: F401  Registers the ids.
from support import ROOT, SMALL, run

PLAY = f"""
import gymnasium as gym, json, pacman_gym
from gymnasium.utils.env_checker import check_env
check_env(gym.make("{SMALL}").unwrapped, skip_render_check=True)
pacman_gym.save_report([pacman_gym.evaluate(lambda _: 2, "{SMALL}", 2, max_steps=9)], "report.html")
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
        licences = archive.read("pacman_gym/server/THIRD-PARTY-LICENSES.txt").decode()
        server = b"".join(archive.read(name) for name in names if name.endswith(".js")).decode()
    assert wheel.name.endswith("-py3-none-any.whl")
    assert "pacman_gym/py.typed" in names
    assert {name.split("/")[3] for name in names if name.endswith(".node")} == {"darwin", "linux", "win32"}
    assert "== zeromq" in licences
    assert "David Bau" in licences, "seedrandom's, which is only in its README"
    assert server.count("PROGRAM = {") == 1, "the compiled step loop, shared with the workers"


def test_the_wheel_holds_only_the_package_and_its_server(wheel):
    server = r"server/(lib/[^/]+\.js|build/.*\.node|build/manifest\.json|package\.json|THIRD-PARTY.*)"
    wanted = re.compile(rf"pacman_gym/(\w+\.py|py\.typed|{server})|pacman_gym-.*\.dist-info/.*")
    with zipfile.ZipFile(wheel) as archive:
        assert [name for name in archive.namelist() if not wanted.fullmatch(name)] == []
    assert wheel.stat().st_size < 10e6


def test_the_wheel_works_on_the_newest_node(wheel, tmp_path):
    node = Path(os.environ["NEWEST_NODE_BIN"]) / "node"
    assert install_and_play(tmp_path, THREADED, wheel, node=node) >= "1.1"


def test_the_wheel_works_on_the_gymnasium_that_cleanrl_pins(wheel, tmp_path):
    make = (
        f'gym.vector.SyncVectorEnv([lambda: gym.wrappers.RecordEpisodeStatistics(gym.make("{SMALL}"))] * 2)'
    )
    assert install_and_play(tmp_path, make, wheel, "gymnasium==0.29.1") == "0.29.1"


def test_it_installs_from_a_git_url(tmp_path):
    assert install_and_play(tmp_path, THREADED, f"git+{ROOT.as_uri()}") >= "1.1"
