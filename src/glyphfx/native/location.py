"""Where the compiled kernels are: in the package, or for a checkout in its `build` folder."""

import sysconfig
from hashlib import blake2b
from pathlib import Path

_HERE = Path(__file__).parent
_ROOT = _HERE.parents[2]
CHECKOUT = _ROOT if _HERE.parents[1].name == "src" and (_ROOT / "kernels").is_dir() else None


def library_folder() -> Path:
    """A checkout's is named after the kernels' source, so that code from before an edit is never found."""
    if CHECKOUT is None:
        return _HERE / "lib"
    sources = blake2b(digest_size=8)
    for folder in (CHECKOUT / "kernels", _HERE):
        for path in sorted(folder.rglob("*.py"), key=Path.as_posix):
            sources.update(path.read_bytes())
    return CHECKOUT / "build" / "kernels" / sources.hexdigest()


def host_platform() -> str:
    """That of this interpreter, such as "linux-x86_64". An emulated one is not the processor's."""
    system, *_, machine = sysconfig.get_platform().replace("win32", "win-x86").split("-")
    if machine == "universal2":
        import platform

        machine = platform.machine()
    names = {"win": "windows", "macosx": "macos", "amd64": "x86_64", "aarch64": "arm64"}
    return f"{names.get(system, system)}-{names.get(machine, machine)}"


def library_name(platform: str, variant: str) -> str:
    suffix = {"windows": "dll", "macos": "dylib"}.get(platform.partition("-")[0], "so")
    return f"{platform}-{variant}.{suffix}"
