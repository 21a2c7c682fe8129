import json
import sys

from support import ROOT, run


def test_memory_stays_flat_while_sessions_open_and_close():
    report = json.loads(run(sys.executable, ROOT / "bench/python/soak.py", "--steps", 12_000_000))
    assert not any(report["usageAtEnd"].values())
    # Each round's sessions hold over 15 MiB, so keeping them would add over 100. The first rounds warm up.
    for sizes in (report["serverMiBByTenth"], report["pythonMiBByTenth"]):
        assert min(sizes[-2:]) < max(sizes[:3]) + 40
