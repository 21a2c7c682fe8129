"""Runs a page's Python blocks in order, as one program."""

import re

from support import CLI, ROOT, run


def program_of(page):
    return "\n".join(re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text("utf-8"), re.M | re.S))


def pages(*, with_trainers):
    every = ["README.md", *sorted(str(page.relative_to(ROOT)) for page in (ROOT / "docs").rglob("*.md"))]
    return [
        page
        for page in every
        if program_of(page) and bool(re.search("stable_baselines3|sb3", program_of(page))) == with_trainers
    ]


def run_page(page, folder, serve, monkeypatch):
    """In this process, which saves starting a Python and a server. Our servers stand in for a page's."""
    program = program_of(page)
    # Here the ids are registered already, so a missing import would not show.
    assert "gym.make" not in program or re.search(r"import .*pacman_gym|from pacman_gym|pacman_gym:", program)
    (folder / "mine.lay").write_text("%%%%%%%\n%P...G%\n% %%% %\n%     %\n%%%%%%%\n")
    if "127.0.0.1:5555" in program:
        program = program.replace(
            "tcp://127.0.0.1:5555", serve("--import", ROOT / "dist/examples/own-parts.js").address
        )
    if "HOST:5555" in program:
        for name in ("server", "laptop"):
            run(*CLI, "keys", name, cwd=folder)
        keys = ["--key", folder / "server.key", "--allow", folder / "laptop.pub"]
        program = program.replace("tcp://HOST:5555", serve("--bind", "tcp://127.0.0.1:*", *keys).address)
    monkeypatch.chdir(folder)
    exec(compile(f'{program}\nprint("the end of the page")', page, "exec"), {"__name__": "__main__"})
