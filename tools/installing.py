"""What the checks of an installed and of a frozen glyphfx share."""

import os
import subprocess
import sys
import time
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parents[1]

# It uses the bundled font and a preset, and each compiled library: shaping, outlines, breaking and bidi.
DRAW = """
import warnings
from glyphfx import Text

warnings.simplefilter("ignore")  # of the characters that no font here has
markup = "<wave>Moon Blade</> e\\u0301 \\u05e9\\u05dc\\u05d5\\u05dd \\u0e19\\u0e49\\u0e33"
text = Text(markup, "gold", width=150)
pixels = text.render(0.5)
assert len(text.lines) > 1 and (pixels[..., 3] == 255).sum() > 1000
"""


class Sandbox:
    """A new virtual environment and home. What runs in it sees neither the checkout nor any font."""

    def __init__(self, folder):
        self.folder = Path(folder).resolve()
        self.venv, self.home = self.folder / "venv", self.folder / "home"
        self.home.mkdir()
        self.scripts = self.venv / ("Scripts" if os.name == "nt" else "bin")
        self.python = self.scripts / "python"
        self._clean = {
            name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "GLYPHFX"))
        }
        subprocess.run([sys.executable, "-m", "venv", self.venv], check=True, env=self._clean)

    def pip(self, *arguments):
        """With the real home, for pip's settings and cache."""
        subprocess.run(
            [self.python, "-m", "pip", "-q", *arguments], check=True, env=self._clean, cwd=self.folder
        )

    def run(self, *command, fails=False, cwd=None, **variables):
        """A variable that is None is unset."""
        homes = dict.fromkeys(("HOME", "USERPROFILE", "LOCALAPPDATA"), str(self.home))
        env = self._clean | homes | {"XDG_CACHE_HOME": None, "GLYPHFX_FONT_PATH": ""} | variables
        env = {name: value for name, value in env.items() if value is not None}
        result = subprocess.run(
            command, env=env, cwd=cwd or self.folder, capture_output=True, text=True, timeout=900
        )
        require(bool(result.returncode) == fails, f"{command} gave {result.returncode}:\n{result.stderr}")
        return result


def require(condition, complaint):
    if not condition:
        sys.exit(f"FAILED: {complaint}")


def megabytes(path):
    files = [each for each in (path, *path.rglob("*")) if each.is_file() and not each.is_symlink()]
    return sum(each.stat().st_size for each in files) / 1e6


def report(news, start=time.monotonic()):  # noqa: B008 (since the script began)
    print(f"{time.monotonic() - start:4.0f} s  {news}", flush=True)
