"""Every test, and every process that one starts, sees the same glyphfx and the same installed fonts."""

import os
from pathlib import Path

import pytest

import glyphfx

os.environ["GLYPHFX_FONT_PATH"] = str(Path(__file__).parent / "assets" / "fonts")
_paths = [str(Path(glyphfx.__file__).parents[1]), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _paths))


def pytest_addoption(parser):
    parser.addoption("--accept", action="store_true", help="store the golden pictures that differ or are new")


@pytest.fixture(autouse=True)
def forget_effects():
    """An effect that one test declares is not there for the next."""
    from glyphfx.animation.registry import known_effects

    before = {kind: dict(effects) for kind, effects in known_effects().items()}
    yield
    for kind, effects in known_effects().items():
        effects.clear()
        effects.update(before[kind])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _required((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _required((yield))


def _required(report):
    """With GLYPHFX_REQUIRE_ALL=1, a test that would skip fails instead."""
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("GLYPHFX_REQUIRE_ALL") == "1":
        report.outcome = "failed"
        report.longrepr = f"GLYPHFX_REQUIRE_ALL=1 allows no skips. {report.longrepr[2]}"
    return report
