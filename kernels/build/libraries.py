"""The libraries of one platform."""

from pathlib import Path
from tempfile import TemporaryDirectory

from glyphfx.native.location import library_name
from kernels.build.linking import link
from kernels.build.platforms import platform_named


def library_names(platform: str) -> list[str]:
    return [library_name(platform, variant) for variant in platform_named(platform).processors]


def build_libraries(platform: str, folder: Path, checked: bool = False) -> list[Path]:
    """Those that the folder lacks are built. None takes its name until it is whole."""
    target = platform_named(platform)
    variants = target.processors | ({"checked": target.processors["baseline"]} if checked else {})
    paths = {variant: folder / library_name(platform, variant) for variant in variants}
    folder.mkdir(parents=True, exist_ok=True)
    for variant, path in paths.items():
        if not path.exists():
            from kernels.build.compiling import object_code  # Numba takes a second to import

            with TemporaryDirectory(dir=folder) as work:
                code = object_code(target.triple, variants[variant], checked=variant == "checked")
                link(platform, code, Path(work, path.name)).replace(path)
    return list(paths.values())
