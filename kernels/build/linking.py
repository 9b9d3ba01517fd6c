"""Object code becomes a shared library, by the linkers that come with Zig. No C compiler or SDK is used."""

import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kernels.build.compiling import ObjectCode

_C_FUNCTIONS = ("memset", "memcpy", "memmove", "sin", "cos", "atan2", "ceilf", "exp", "fma", "log", "pow")
"""What the kernels may take from the C runtime that Windows has. Any other fails the link."""


def link(platform: str, code: "ObjectCode", library: Path) -> Path:
    """Other files are left in the library's folder."""
    system, _, machine = platform.partition("-")
    (library.parent / "kernels.o").write_bytes(code.data)
    if system == "linux":
        _link_elf(library)
    elif system == "windows":
        _link_dll(library, code.exports)
    else:
        target = f"{machine.replace('arm64', 'aarch64')}-macos.11.0"
        _zig(library, "cc", "-target", target, "-shared", "-s", "kernels.o", "-o", library.name)
    return library


def _link_elf(library: Path) -> None:
    """Its few C functions are found in Python's own process, so it runs on any glibc, and on musl."""
    _zig(library, "ld.lld", "-shared", "-z", "noexecstack", "kernels.o", "-o", library.name)


def _link_dll(library: Path, exports: list[str]) -> None:
    (library.parent / "crt.def").write_text("\n".join(["LIBRARY ucrtbase.dll", "EXPORTS", *_C_FUNCTIONS]))
    _zig(library, "dlltool", "-m", "i386:x86-64", "-d", "crt.def", "-l", "crt.lib")
    # Code that uses floats refers to `_fltused`, only so that a C runtime is linked in. Any symbol will do.
    options = (
        f"-alternatename:_fltused={exports[0]}",
        "-dll",
        "-noentry",
        "-nodefaultlib",
        "-brepro",
        *(f"-export:{name}" for name in exports),
    )
    _zig(library, "lld-link", *options, "kernels.o", "crt.lib", f"-out:{library.name}")


def _zig(library: Path, *arguments: str) -> None:
    subprocess.run([sys.executable, "-m", "ziglang", *arguments], check=True, cwd=library.parent)
