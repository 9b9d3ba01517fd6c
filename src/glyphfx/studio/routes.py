"""What the page can ask for."""

import asyncio
import mimetypes
import threading
import time
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import msgspec
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from glyphfx.errors import GlyphfxError, LimitError, MediaError
from glyphfx.export.formats import FORMATS
from glyphfx.fonts.installed import bundled
from glyphfx.limits import STUDIO_REQUEST
from glyphfx.studio import snippets
from glyphfx.studio.catalog import catalog, thumbnail
from glyphfx.studio.preview import PageState, Preview, PreviewRequest, explain, fault
from glyphfx.studio.style_file import ConflictError, StyleFile
from glyphfx.style.color import rgba
from glyphfx.text import Text

_FRAMES_BUDGET = 0.008  # seconds of drawing for one request of several frames

mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say otherwise


class _Query(msgspec.Struct):
    frame: Annotated[int, msgspec.Meta(ge=0, lt=2**53)] | None = None
    count: int = 1
    preset: str = "default"
    suffix: str = ".png"
    background: str | None = None


class Studio:
    """Each method answers one request. They run in turn on one thread, so none needs a lock."""

    def __init__(self, style_file: StyleFile) -> None:
        self._style_file = style_file
        self._worker = ThreadPoolExecutor(1)
        self._preview = lru_cache(4)(lambda body: Preview(self._request(body)))
        self._request = lru_cache(4)(self._new_request)

    def app(self) -> Starlette:
        reads = self.catalog, self.font, self.thumbnail, self.watch, self.file
        routes = [Route(f"/api/{each.__name__}", self._endpoint(each)) for each in reads]
        for each in self.draw, self.frames, self.code, self.save:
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

    def watch(self, body: bytes, query: _Query) -> Response:
        style_file = self._style_file
        return _json({"version": style_file.version_on_disk(), "revision": style_file.folder.revision()})

    def file(self, body: bytes, query: _Query) -> Response:
        (style_file := self._style_file).reload()
        names = "name", "exists", "version", "look", "effects", "fault"
        state = {name: getattr(style_file, name) for name in names}
        return _json({**state, "revision": style_file.folder.revision(), **style_file.folder.listing()})

    def save(self, body: bytes, query: _Query) -> Response:
        state = msgspec.json.decode(body, type=PageState)
        self._style_file.save(state.changes, state.version)
        return self.file(body, query)

    def draw(self, body: bytes, query: _Query) -> Response:
        """A frame's RGBA bytes, and after them a report in JSON: one round trip for an edit."""
        report: dict[str, Any] = {"faults": []}
        pixels = b""
        try:
            request = self._request(body)
            report = {"faults": request.faults, "values": request.values}
            preview = self._preview(body)
            pixels = preview.frame(query.frame).tobytes()
            height, width, _ = preview.shape
            report["faults"] = request.faults + [{"message": note} for note in preview.notes]
            report["picture"] = {"width": width, "height": height, "scale": preview.scale}
            report["picture"] |= {"size": preview.size, "frames": preview.times.frames}
        except Exception as error:  # a user's effect can raise anything
            fatal = fault(error, msgspec.json.decode(body, type=PageState).markup)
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

    def code(self, body: bytes, query: _Query) -> Response:
        request, style_file = self._request(body), self._style_file
        output = "text.gif" if request.text().moves else "text.png"
        command = snippets.command(request, style_file.name, style_file.folder.encoding, output)
        return _json({"python": snippets.python(request, output), "command": command})

    def _new_request(self, body: bytes) -> PreviewRequest:
        state = msgspec.json.decode(body, type=PageState)
        return PreviewRequest(state, self._style_file.style(state.changes))

    def _endpoint(self, method: Callable[[bytes, _Query], Any]) -> Callable[[Request], Awaitable[Any]]:
        async def endpoint(request: Request) -> Any:
            return await asyncio.wrap_future(
                self._worker.submit(method, await _body(request), _query(request))
            )

        return endpoint

    async def _export(self, request: Request) -> Response:
        """Export on a thread of its own, so that the preview plays on. It stops if the page stops waiting."""
        text = await self._endpoint(lambda body, _: self._request(body).text())(request)
        cancelled = threading.Event()
        writing = asyncio.ensure_future(asyncio.to_thread(_export, text, _query(request), cancelled))
        disconnect = asyncio.ensure_future(request.receive())
        try:
            await asyncio.wait([writing, disconnect], return_when=asyncio.FIRST_COMPLETED)
        finally:
            cancelled.set()
            disconnect.cancel()
        return Response(await writing, media_type="application/octet-stream")


def _export(text: Text, query: _Query, cancelled: threading.Event) -> bytes:
    def progress(done: int, total: int) -> None:
        if cancelled.is_set():
            raise ClientDisconnect

    if query.suffix not in FORMATS:
        raise MediaError(f"{query.suffix!r} is not one of {' '.join(FORMATS)}")
    background = query.background and rgba(query.background)  # a colour, never a file
    with TemporaryDirectory(prefix="glyphfx-") as folder:
        text.save(
            path := Path(folder, "text" + query.suffix), background=background or None, progress=progress
        )
        return path.read_bytes()


async def _body(request: Request) -> bytes:
    STUDIO_REQUEST.check(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        STUDIO_REQUEST.check(len(body))
    return bytes(body)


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
