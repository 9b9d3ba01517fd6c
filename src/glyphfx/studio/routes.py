"""What the page can ask for."""

import asyncio
import mimetypes
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from glyphfx.errors import GlyphfxError, LimitError
from glyphfx.fonts.installed import bundled
from glyphfx.limits import STUDIO_REQUEST
from glyphfx.scene import Scene
from glyphfx.studio.backdrop import backdrop
from glyphfx.studio.catalog import catalog, curve, thumbnail
from glyphfx.studio.download import Download, download
from glyphfx.studio.draft import Draft
from glyphfx.studio.edited_file import EditedFile
from glyphfx.studio.faults import explain
from glyphfx.studio.merging import Merge
from glyphfx.studio.preview import Preview
from glyphfx.studio.request import PageState
from glyphfx.studio.scene_request import cue_boxes
from glyphfx.studio.scripts import Scripts
from glyphfx.studio.toml_file import ConflictError

_FRAMES_BUDGET = 0.008  # seconds of drawing for one request of several frames

mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise


class _Query(msgspec.Struct):
    frame: Annotated[int, msgspec.Meta(ge=0, lt=2**53)] | None = None
    count: int = 1
    preset: str = "default"
    name: str = ""
    t: Annotated[float, msgspec.Meta(ge=0, le=1e6)] = 0


class Studio:
    """Each method answers one request. They run in turn on one thread, so none needs a lock."""

    def __init__(self, file: EditedFile, scripts: Scripts) -> None:
        self._file, self._scripts, self._draft = file, scripts, Draft(file.path)
        self._worker = ThreadPoolExecutor(1)
        self._preview = lru_cache(4)(lambda body: Preview(self._request(body)))
        self._request = lru_cache(4)(lambda body: file.request(_state(body)))

    def app(self) -> Starlette:
        reads = [self.catalog, self.font, self.thumbnail, self.watch, self.file, self.draft]
        reads += self.base, self.curve, self.backdrop
        routes = [Route(f"/api/{each.__name__}", self._endpoint(each)) for each in reads]
        for each in self.draw, self.frames, self.boxes, self.code, self.save, self.keep, self.merge:
            routes.append(Route(f"/api/{each.__name__}", self._endpoint(each), methods=["POST"]))
        routes.append(Route("/api/export", self._export, methods=["POST"]))
        page = Mount("/", StaticFiles(directory=Path(__file__).parent / "page", html=True))
        client_errors = GlyphfxError, msgspec.MsgspecError, UnicodeError, RecursionError, ClientDisconnect
        handlers: dict[Any, Any] = {**dict.fromkeys(client_errors, _client_error), Exception: _server_error}
        return Starlette(routes=[*routes, page], exception_handlers=handlers)

    def catalog(self, body: bytes, query: _Query) -> Response:
        return _json(catalog())

    def font(self, body: bytes, query: _Query) -> Response:
        """The page is set in the bundled font."""
        return FileResponse(next(bundled().entries()).path, media_type="font/ttf")

    def thumbnail(self, body: bytes, query: _Query) -> Response:
        return Response(thumbnail(query.preset), media_type="image/png")

    def base(self, body: bytes, query: _Query) -> Response:
        return _json(self._file.folder.base(query.name))

    def curve(self, body: bytes, query: _Query) -> Response:
        return _json(curve(query.name))

    def backdrop(self, body: bytes, query: _Query) -> Response:
        return Response(backdrop(self._file.folder.locate(query.name), query.t), media_type="image/jpeg")

    def watch(self, body: bytes, query: _Query) -> Response:
        return _json({"version": self._file.version_on_disk(), "revision": self._revision()})

    def file(self, body: bytes, query: _Query) -> Response:
        file, scripts, revision = self._file, self._scripts, self._revision()
        scripts.refresh()
        file.reload()
        names = "kind", "name", "exists", "version", "settings", "fault"
        state = {name: getattr(file, name) for name in names}
        state["scripts"] = {"revision": scripts.revision(), "fault": scripts.fault}
        return _json({**state, "revision": revision, **file.folder.listing()})

    def draft(self, body: bytes, query: _Query) -> Response:
        return _json({"id": self._draft.id, "draft": self._draft.read()})

    def keep(self, body: bytes, query: _Query) -> Response:
        self._draft.write(body)
        return _json({})

    def save(self, body: bytes, query: _Query) -> Response:
        state = _state(body)
        self._file.save(state.changes, state.version, state.values)
        return self.file(body, query)

    def merge(self, body: bytes, query: _Query) -> Response:
        return _json(msgspec.json.decode(body, type=Merge).result())

    def draw(self, body: bytes, query: _Query) -> Response:
        """A frame's RGBA bytes, and after them a report in JSON: one round trip for an edit.

        A frame past the end gives the last.
        """
        report: dict[str, Any] = {"faults": []}
        pixels = b""
        try:
            request = self._request(body)
            report = {"faults": request.faults, "values": request.values, **request.survey}
            preview = self._preview(body)
            frame = query.frame and min(query.frame, preview.times.frames - 1)
            pixels = preview.frame(frame).tobytes()
            height, width, _ = preview.shape
            report["faults"] = preview.faults
            if isinstance(preview.subject, Scene):
                report |= {"still": preview.subject.still_time, "boxes": _boxes(preview, frame)}
            report["picture"] = {"width": width, "height": height, "scale": preview.scale}
            report["picture"] |= {"size": preview.size, "frames": preview.times.frames}
        except Exception as error:  # a user's effect can raise anything
            fatal = self._file.blame(error, _state(body))
            report["faults"] = report["faults"] + [fatal] * (fatal not in report["faults"])
        headers = {"X-Pixel-Bytes": str(len(pixels))}
        return Response(pixels + msgspec.json.encode(report), 200, headers, "application/octet-stream")

    def frames(self, body: bytes, query: _Query) -> Response:
        """Up to `count` frames in a row: fewer where more would keep an edit waiting."""
        preview, first, frames = self._preview(body), query.frame or 0, list[memoryview]()
        deadline = time.thread_time() + _FRAMES_BUDGET
        while not frames or (len(frames) < query.count and time.thread_time() < deadline):
            frames.append(preview.frame(first + len(frames)).data)
        return Response(b"".join(frames), media_type="application/octet-stream")

    def boxes(self, body: bytes, query: _Query) -> Response:
        return _json(_boxes(self._preview(body), query.frame))

    def code(self, body: bytes, query: _Query) -> Response:
        return _json(self._file.code(_state(body), self._scripts.paths))

    def _revision(self) -> str:
        return self._file.folder.revision() + self._scripts.revision()

    def _endpoint(self, method: Callable[[bytes, _Query], Any]) -> Callable[[Request], Awaitable[Any]]:
        async def endpoint(request: Request) -> Any:
            return await asyncio.wrap_future(
                self._worker.submit(method, await _body(request), _query(request))
            )

        return endpoint

    async def _export(self, request: Request) -> Response:
        """Export on a thread of its own, so that the preview plays on. It stops if the page stops waiting."""
        subject = await self._endpoint(lambda body, _: self._request(body).subject())(request)
        options = msgspec.convert(dict(request.query_params), Download, strict=False)
        cancelled, stem = threading.Event(), self._file.path.stem

        def progress(done: int, total: int) -> None:
            if cancelled.is_set():
                raise ClientDisconnect

        writing = asyncio.ensure_future(asyncio.to_thread(download, subject, stem, options, progress))
        disconnect = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([writing, disconnect], return_when=asyncio.FIRST_COMPLETED)
        finally:
            cancelled.set()
            disconnect.cancel()
        return Response(await writing, media_type="application/octet-stream")


async def _body(request: Request) -> bytes:
    STUDIO_REQUEST.check(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        STUDIO_REQUEST.check(len(body))
    return bytes(body)


def _state(body: bytes) -> PageState:
    return msgspec.json.decode(body, type=PageState)


def _boxes(preview: Preview, frame: int | None) -> list[dict[str, Any]]:
    if not isinstance(scene := preview.times.subject, Scene):
        return []
    return cue_boxes(scene, scene.still_time if frame is None else preview.times.time(frame) or 0)


def _query(request: Request) -> _Query:
    return msgspec.convert(dict(request.query_params), _Query, strict=False)


def _json(content: Any, status: int = 200) -> Response:
    return Response(msgspec.json.encode(content), status, media_type="application/json")


async def _client_error(request: Request, error: Exception) -> Response:
    status = 409 if isinstance(error, ConflictError) else 413 if isinstance(error, LimitError) else 400
    return _json({"message": str(error)}, status)


async def _server_error(request: Request, error: Exception) -> Response:
    """Starlette goes on to print the traceback, and closes the connection."""
    return _json({"message": explain(error)}, 500)
