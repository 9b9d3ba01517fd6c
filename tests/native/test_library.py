"""Finding, choosing and refusing the compiled kernels."""

import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest

from glyphfx.native import library, location

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("edited", ["kernels/cpu/blend.py", "src/glyphfx/native/records/draw_list.py"])
def test_a_checkout_refuses_kernels_from_before_an_edit(edited, tmp_path, monkeypatch):
    monkeypatch.delenv("GLYPHFX_KERNELS", raising=False)
    if location.CHECKOUT is None:
        pytest.skip("glyphfx is installed from a wheel")
    for folder in (ROOT / "src", ROOT / "kernels", location.library_folder()):
        shutil.copytree(folder, tmp_path / folder.relative_to(ROOT))

    def run():
        command = [sys.executable, "-c", "import glyphfx; glyphfx.warm_up()"]
        return subprocess.run(command, cwd=tmp_path / "src", capture_output=True, text=True)

    assert run().returncode == 0
    with (tmp_path / edited).open("a") as file:
        file.write("# edited\n")
    refused = run()
    assert refused.returncode and f'install -e "{tmp_path}"' in refused.stderr


@pytest.mark.parametrize(
    ("found", "variant"),
    [
        (["X86_V3", "X86_V4"], "avx2"),
        (["SSE42", "AVX", "FMA3", "AVX2"], "avx2"),
        (["SSE42", "AVX", "AVX2"], "baseline"),  # as some virtual machines have
        (["ASIMDHP"], "baseline"),
        ([], "baseline"),
    ],
)
def test_avx2_is_chosen_only_where_the_processor_has_it(found, variant, monkeypatch):
    monkeypatch.setattr(np, "show_config", lambda mode: {"SIMD Extensions": {"found": found}})
    assert library._best_variant.__wrapped__() == variant


@pytest.mark.parametrize(
    ("reported", "name"),
    [
        ("linux-x86_64", "linux-x86_64"),
        ("linux-aarch64", "linux-arm64"),
        ("win-amd64", "windows-x86_64"),
        ("win-arm64", "windows-arm64"),
        ("win32", "windows-x86"),
        ("macosx-11.0-arm64", "macos-arm64"),
        ("macosx-10.9-universal2", "macos-x86_64"),
    ],
)
def test_the_platform_is_the_interpreters(reported, name, monkeypatch):
    monkeypatch.setattr("sysconfig.get_platform", lambda: reported)
    monkeypatch.setattr("platform.machine", lambda: "x86_64")
    assert location.host_platform() == name


def test_developers_build_with_the_pinned_tools():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    assert set(project["build-system"]["requires"]) <= set(project["project"]["optional-dependencies"]["dev"])


if os.environ.get("GLYPHFX_KERNELS") == "checked":

    def test_the_checks_catch_an_access_outside_what_was_lent():
        grid, texels, spare = np.ones((9, 16), np.float32), np.zeros(200, np.uint8), np.zeros(32, np.uint8)
        library.kernels.store_field(grid[:4], 16, 4, 1, 0, texels, spare)
        with pytest.raises(IndexError, match="store_field touched"):
            library.kernels.store_field(grid[:3], 16, 4, 1, 0, texels, spare)


def test_a_mistyped_variant_is_named(monkeypatch):
    monkeypatch.setenv("GLYPHFX_KERNELS", "basline")
    with pytest.raises(ImportError, match=r"GLYPHFX_KERNELS is 'basline'.* baseline or checked"):
        library._chosen_variant()
