"""The platforms that wheels are built for."""

from typing import NamedTuple


class Platform(NamedTuple):
    triple: str
    """LLVM's name for it."""
    wheel_tag: str
    processors: dict[str, str]
    """LLVM's processor for each variant. The package picks one as it loads."""


_X86 = {"baseline": "x86-64-v2", "avx2": "x86-64-v3"}  # NumPy needs v2 as well

PLATFORMS = {
    "linux-x86_64": Platform("x86_64-unknown-linux-gnu", "manylinux2014_x86_64.musllinux_1_2_x86_64", _X86),
    "linux-arm64": Platform(
        "aarch64-unknown-linux-gnu", "manylinux2014_aarch64.musllinux_1_2_aarch64", {"baseline": "generic"}
    ),
    "windows-x86_64": Platform("x86_64-pc-windows-msvc", "win_amd64", _X86),
    "macos-x86_64": Platform("x86_64-apple-macosx11.0", "macosx_11_0_x86_64", _X86),
    "macos-arm64": Platform("arm64-apple-macosx11.0", "macosx_11_0_arm64", {"baseline": "apple-m1"}),
}


def platform_named(name: str) -> Platform:
    if name not in PLATFORMS:
        hint = "; on Windows for Arm, use an x86-64 Python" if name == "windows-arm64" else ""
        raise SystemExit(f"glyphfx's kernels can be built for {', '.join(PLATFORMS)}, but not {name}{hint}")
    return PLATFORMS[name]
