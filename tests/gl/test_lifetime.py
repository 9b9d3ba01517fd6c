import multiprocessing
import sys
from pathlib import Path

import pytest

from glyphfx import MediaError, Text
from glyphfx.gl import GLCanvas

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc, and forks")


def test_closing_a_headless_canvas_frees_its_memory():
    def megabytes_after(count):
        for _ in range(count):
            canvas = GLCanvas.headless((2000, 2000))  # 32 MB
            canvas.draw(Text("Hi"))
            canvas.flush()
            canvas.close()
        status = Path("/proc/self/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0]) / 1024

    before = megabytes_after(3)
    assert megabytes_after(6) - before < 64


@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_forked_child_refuses_where_the_driver_would_hang(canvas):
    def use():
        for action in (canvas.read, lambda: GLCanvas.headless((9, 9))):
            with pytest.raises(MediaError, match="spawn"):
                action()
        canvas.close()

    child = multiprocessing.get_context("fork").Process(target=use)
    child.start()
    child.join(30)
    child.kill()
    assert child.exitcode == 0
