"""After Ctrl-C or a fork, at any moment, pictures are right and the process exits."""

import itertools
import multiprocessing
import random
import signal
import subprocess
import sys
import threading
import time

import numpy as np
import pygame
import pytest

import glyphfx
from glyphfx import Canvas, Gradient, SoftRect, Text
from glyphfx.batching.builder import builder
from glyphfx.settings import settings

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs fork and timer signals")
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")


@pytest.fixture(autouse=True)
def small_caches():
    """So that flushes evict."""
    before = settings.cache_bytes, settings.threads
    glyphfx.configure(cache_bytes=150_000, threads=3)
    yield
    glyphfx.configure(cache_bytes=before[0], threads=before[1])


def draw(canvas, number):
    fill = Gradient(["red", (0, number * 30, 255)])
    canvas.draw(Text(f"<wave>Ag{number}", "gold", size=20 + number), (5, 5), t=0.3)
    with canvas.clip(SoftRect((0, 0, 800, 700), 30)):
        canvas.draw(Text("O", size=8, fill=fill), (30, 20), scale=1 if number else 110)  # 0 takes threads
    canvas.flush()


def picture(number):
    draw(Canvas(frame := np.zeros((800, 800, 4) if not number else (60, 120, 4), np.uint8)), number)
    return frame


def interrupted(action, moment):
    """Runs it, with Ctrl-C at one of the places where Python looks for signals. Gives how many it passed."""
    passed = 0

    def count(frame, event, _):
        nonlocal passed
        if event in ("call", "c_return") and frame.f_code is not interrupted.__code__:
            passed += 1
            if passed == moment:
                raise KeyboardInterrupt

    try:
        sys.setprofile(count)
        action()
    except KeyboardInterrupt:
        pass
    finally:
        sys.setprofile(None)
    return passed


@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # from the ends of generators
def test_an_interrupt_at_any_call_leaves_later_pictures_right():
    rng, expected = random.Random(0), [picture(number) for number in range(8)]
    length = interrupted(lambda: picture(1), 0)
    for _ in range(80):
        number = rng.randrange(1, 8)
        surface = pygame.Surface((120, 60), pygame.SRCALPHA)
        canvas = Canvas(surface)
        interrupted(lambda: draw(canvas, number), rng.randint(1, length))  # noqa: B023
        assert not surface.get_locked()
        canvas.flush()
        surface.fill(0)
        draw(canvas, again := rng.choice([number, rng.randrange(1, 8)]))
        assert pygame.image.tobytes(surface, "RGBA") == expected[again].tobytes()


def test_an_interrupt_at_every_call_of_a_flush_that_evicts_and_bakes():
    kept, evicted, new = Text("ab", size=20), Text("WM", size=100), Text("c", size=20)
    glyphfx.configure(cache_bytes=40_000)
    expected = [text.render() for text in (new, kept)]
    for moment in itertools.count(1):
        builder.reset()
        evicted.render()
        kept.render()
        passed = interrupted(new.render, moment)
        assert (new.render() == expected[0]).all() and (kept.render() == expected[1]).all()
        if passed < moment:
            break
    assert moment > 100


@posix
@pytest.mark.filterwarnings("ignore::pytest.PytestUnraisableExceptionWarning")  # from weak references
def test_a_signal_at_any_moment_leaves_later_pictures_right():
    rng, expected, stopped = random.Random(0), [picture(number) for number in range(4)], 0
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        for _ in range(40):
            try:
                signal.setitimer(signal.ITIMER_REAL, rng.uniform(1e-5, 0.02))
                for number in rng.choices(range(4), k=200):
                    picture(number)
            except KeyboardInterrupt:
                stopped += 1
            number = rng.randrange(4)
            assert (picture(number) == expected[number]).all()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
    assert stopped > 30


def test_the_process_exits_after_an_interrupt_at_every_call_of_a_threaded_map():
    script = """if True:
        import itertools, sys, time
        from glyphfx.export.animation import threaded_map

        def count(frame, event, _):
            if event in ("call", "c_return") and next(passed) == moment:
                raise KeyboardInterrupt

        for moment in itertools.count():
            passed = itertools.count()
            try:
                sys.setprofile(count)
                list(threaded_map(time.sleep, [0.001] * 5, workers=2))
                sys.setprofile(None)
            except KeyboardInterrupt:
                continue
            if next(passed) <= moment:
                break
        assert moment > 50 and list(threaded_map(abs, [-1, 2])) == [1, 2]
    """
    subprocess.run([sys.executable, "-c", script], check=True, timeout=60, capture_output=True)


def check_pictures(expected):
    assert all((picture(number) == each).all() for number, each in enumerate(expected))


@posix
def test_a_process_forked_while_another_thread_draws_can_draw():
    rng, expected, done = random.Random(0), [picture(number) for number in range(4)], threading.Event()

    def keep_drawing():
        while not done.is_set():
            check_pictures(expected)

    (thread := threading.Thread(target=keep_drawing)).start()
    try:
        for _ in range(5):
            time.sleep(rng.uniform(0, 0.02))
            child = multiprocessing.get_context("fork").Process(target=check_pictures, args=[expected])
            child.start()
            child.join(30)
            child.kill()
            assert child.exitcode == 0
    finally:
        done.set()
        thread.join()
