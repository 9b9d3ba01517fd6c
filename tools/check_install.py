"""Installs glyphfx with no extras in each way that pip has, and uses it outside the checkout.

python tools/check_install.py

Each install builds the kernels, with nothing but Git on PATH. The git URL gives the last commit, and the rest
the working tree. It needs Linux.
"""

import os
import shutil
import subprocess
import tarfile
import time
import tomllib
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from installing import DRAW, REPOSITORY, Sandbox, megabytes, report, require

MOST_MEGABYTES = 225
BINARIES = (".so", ".dll", ".dylib", ".o", ".lib", ".pyc")
# Root gives up its right to ignore permissions.
UNPRIVILEGED = (
    [shutil.which("setpriv"), "--bounding-set=-all", "--inh-caps=-all"] if os.geteuid() == 0 else []
)

NEED_EXTRAS = [
    ("video", ["render", "Hi", "-o", "a.mp4"]),
    ("video", ["captions", "a.srt", "-o", "a.webm"]),
    ("video", ["batch", "a.csv", "--text", "<var=id>", "-o", "{id}.mov"]),
    ("cluster", ["batch", "a.csv", "--text", "<var=id>", "-o", "{id}.png", "--scheduler", "127.0.0.1:0"]),
    ("studio", ["studio"]),
]
NEED_EXTRAS_IN_PYTHON = [
    ("video", "from glyphfx import video; video.overlay('a.mp4', [], 'b.mp4')"),
    ("gl", "from glyphfx.gl import GLCanvas; GLCanvas.headless((8, 8))"),
]
ABOUT = """
import importlib.metadata, glyphfx
assert glyphfx.__version__ == importlib.metadata.version("glyphfx"), "the versions differ"
print(glyphfx.__path__[0])
"""


def copy_working_tree(target):
    """Without what Git ignores, such as kernels that were built before."""
    command = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(command, cwd=REPOSITORY, text=True).split("\0"):
        require(not name.endswith(BINARIES), f"{name} is a binary, which Git does not ignore")
        if (REPOSITORY / name).is_file():
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(REPOSITORY / name, target / name)
    return target


def prepare(sandbox):
    """Every wheel is fetched now, so that the installs need neither the network nor pip's settings."""
    project = tomllib.loads((REPOSITORY / "pyproject.toml").read_text("utf-8"))
    needs = *project["project"]["dependencies"], *project["build-system"]["requires"], "editables"
    sandbox.pip("download", "--only-binary=:all:", "--dest", "wheels", *needs)
    (sandbox.folder / "path").mkdir()
    (sandbox.folder / "path" / "git").symlink_to(shutil.which("git"))
    (sandbox.folder / "a.csv").write_text("id\none\ntwo\n")
    (sandbox.folder / "a.srt").write_text("1\n00:00:00,000 --> 00:00:01,000\nHi\n")


def install(sandbox, *arguments, **variables):
    pip = *UNPRIVILEGED, sandbox.python, "-m", "pip"
    sandbox.run(*pip, "uninstall", "--yes", "glyphfx")
    offline = "--no-cache-dir", "--no-index", "--find-links", "wheels"
    sandbox.run(*pip, "install", *offline, *arguments, PATH=str(sandbox.folder / "path"), **variables)


def check_package(sandbox, folder):
    """It is imported from within this folder, and renders."""
    package = Path(sandbox.run(sandbox.python, "-c", ABOUT).stdout.strip())
    require(package.is_relative_to(folder), f"glyphfx was imported from {package}")
    check_renders(sandbox)
    return package


def check_renders(sandbox):
    sandbox.run(sandbox.python, "-c", DRAW)
    for arguments, output, start in [
        (["render", "<wave>Hi", "-o", "a.gif"], "a.gif", b"GIF"),
        (["batch", "a.csv", "--text", "<var=id>", "-o", "{id}.png"], "two.png", b"\x89PNG"),
        (["bake", "a.csv", "-o", "a.fnt"], "a.fnt", b"info"),
    ]:
        sandbox.run(sandbox.scripts / "glyphfx", *arguments)
        require((sandbox.folder / output).read_bytes().startswith(start), f"{output} is wrong")
        (sandbox.folder / output).unlink()


def check_extras_are_named(sandbox):
    commands = [
        line.split()[0]
        for line in sandbox.run(sandbox.scripts / "glyphfx", "--help")
        .stdout.split("Commands:\n")[1]
        .splitlines()
    ]
    for command in commands:
        sandbox.run(sandbox.scripts / "glyphfx", command, "--help")
    for extra, arguments in NEED_EXTRAS:
        errors = sandbox.run(sandbox.scripts / "glyphfx", *arguments, fails=True).stderr
        require(f"glyphfx[{extra}]" in errors and errors.count("\n") == 1, f"{arguments} said:\n{errors}")
    for extra, code in NEED_EXTRAS_IN_PYTHON:
        last = sandbox.run(sandbox.python, "-c", code, fails=True).stderr.splitlines()[-1]
        require("GlyphfxError" in last and f"glyphfx[{extra}]" in last, f"{code} said:\n{last}")


@contextmanager
def read_only(sandbox, *folders):
    modes = {path: path.stat().st_mode for folder in folders for path in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        for folder in folders:
            errors = sandbox.run(*UNPRIVILEGED, "mkdir", folder / "probe", fails=True, LC_ALL="C").stderr
            require("Permission denied" in errors, errors)
        yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


def check_folder(sandbox, source):
    empty = megabytes(sandbox.venv)
    with read_only(sandbox, source, sandbox.home):
        install(sandbox, source)
    size, start = megabytes(sandbox.venv) - empty, time.monotonic()
    sandbox.run(sandbox.scripts / "glyphfx", "render", "Hello", "-o", "first.png")
    report(f"{size:.0f} MB installed; the very first render takes {time.monotonic() - start:.2f} s")
    require(size < MOST_MEGABYTES, f"the install is over {MOST_MEGABYTES} MB")
    package = check_package(sandbox, sandbox.venv)
    check_extras_are_named(sandbox)
    report("from a read-only folder and home it installs and renders, and names each missing extra")
    with read_only(sandbox, package, sandbox.home):
        sandbox.run(*UNPRIVILEGED, sandbox.python, "-c", DRAW)
    report("it draws with its own folder and home read-only")


def check_editable(sandbox, source):
    install(sandbox, "--editable", source)
    check_package(sandbox, source)
    report("as an editable install it renders")


def check_sdist(sandbox, source):
    """After the editable install, whose kernels lie in the source for an sdist to take by mistake."""
    install(sandbox, "hatchling")
    sandbox.run(sandbox.python, "-m", "hatchling", "build", "--target", "sdist", cwd=source)
    (sdist,) = source.glob("dist/*.tar.gz")
    with tarfile.open(sdist) as archive:
        binaries = [name for name in archive.getnames() if name.endswith(BINARIES)]
    require(not binaries, f"the sdist holds {binaries}")
    install(sandbox, sdist, HOME=None)
    check_package(sandbox, sandbox.venv)
    report("from an sdist, which holds no binary, it installs with no home and renders")


def check_git(sandbox):
    install(sandbox, f"git+{REPOSITORY.as_uri()}")
    check_package(sandbox, sandbox.venv)
    report("from a git URL it renders")


def main(sandbox):
    prepare(sandbox)
    source = copy_working_tree(sandbox.folder / "source")
    check_folder(sandbox, source)
    check_editable(sandbox, source)
    check_sdist(sandbox, source)
    check_git(sandbox)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Sandbox(folder))
