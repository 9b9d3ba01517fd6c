"""Input past a limit is refused at once, in a process with little memory and time to spare."""

import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("resource", reason="this system cannot cap a process")

CASES = {
    "markup length": "Text('a' * 2_000_001)",
    "open tags": "Text('<b><wave>' * 100_000)",
    "font size": "Text('a', size=1e6)",
    "font size in a tag": "Text('<size=900000>a')",
    "outline": "Text('a', layers=[Outline(1e5)]).render()",
    "outline in em": "Text('a', size=4000, layers=[Outline('9em')]).render()",
    "blur": "Text('a', layers=[Shadow(blur=1e5)]).render()",
    "glow": "Text('a', layers=[Glow(1e300)]).draw(frame)",
    "inner shadow": "Text('a', layers=[InnerShadow(offset=(1e5, 0))]).draw(frame)",
    "plate": "Text('a<space=900000>a<br><voffset=90000>a', layers=[Plate()]).draw(frame)",
    "copies": "Text('a', layers=[Copies('circle', samples=10**9)]).render()",
    "huge sides": "Text('W', size=4000, layers=[Outline(9), Extrude(900)] * 3).draw(frame, (-500, -2000))",
    "huge copies": "Text('W', size=4000, layers=[Copies('extrude', 900)]).draw(frame, (-500, -2000))",
    "huge glyphs in a heap": "Text('<mspace=1>' + printable, size=4000).draw(frame, (0, -3000))",
    "layers": "Style(layers=[Outline()] * 1000)",
    "picture size": "Text('W' * 200, size=4000).render()",
    "picture size under motion": "Text('<wave a=900000px>a').render()",
    "image size": "Picture(np.broadcast_to(np.uint8(0), (40_000, 40_000)))",
    "frame size": "Text('a').save('a.png', frame=(30_000, 30_000))",
    "particles": "Particles(None, np.broadcast_to(0, (10**9, 2)))",
    "export length": "Text('<wave>a').save('a.gif', duration=1e9)",
    "export length from a pause": "Text('a<waitfor=900000>b').save('a.gif')",
}
SCRIPT = """
import resource, signal, sys
from string import ascii_letters
import numpy as np
from glyphfx import *

warm_up()
frame, printable = np.zeros((64, 64, 4), np.uint8), ascii_letters + "ÀÁÂÃÄÅÆÇÈÉÊËÑÒÓÔÕÖ"
if sys.platform == "linux":
    held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (held + (300 << 20),) * 2)
for case in sys.argv[1:]:
    signal.setitimer(signal.ITIMER_PROF, 1)  # a second of processor time, and the process is killed
    try:
        eval(case)
        print("accepted", flush=True)
    except Exception as error:
        print(type(error).__name__, flush=True)
signal.setitimer(signal.ITIMER_PROF, 0)
"""


def test_each_limit_is_refused_within_a_second_and_300_megabytes(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent.parent / "src"))
    command = [sys.executable, "-c", SCRIPT, *CASES.values()]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert dict(zip(CASES, result.stdout.split(), strict=False)) == dict.fromkeys(CASES, "LimitError")
    assert not list(tmp_path.iterdir())
