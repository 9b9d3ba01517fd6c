"""Has pip build the kernels. `GLYPHFX_PLATFORM` names another platform than this one for a wheel."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class KernelsHook(BuildHookInterface):  # type: ignore[misc]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        sys.path.insert(0, self.root)
        from kernels.build.libraries import build_libraries, library_names  # noqa: I001 (it makes glyphfx importable)
        from kernels.build.platforms import platform_named
        from glyphfx.native.location import host_platform, library_folder

        self._work = TemporaryDirectory()  # the source and the home folder may be read-only
        os.environ["ZIG_GLOBAL_CACHE_DIR"] = self._work.name
        if version == "editable":
            build_libraries(host_platform(), library_folder())
            return
        platform, folder = os.environ.get("GLYPHFX_PLATFORM") or host_platform(), library_folder()
        if not all((folder / name).exists() for name in library_names(platform)):
            folder = Path(self._work.name)
        libraries = build_libraries(platform, folder)
        build_data["force_include"] |= {str(path): f"glyphfx/native/lib/{path.name}" for path in libraries}
        build_data |= {"pure_python": False, "tag": f"py3-none-{platform_named(platform).wheel_tag}"}

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._work.cleanup()
