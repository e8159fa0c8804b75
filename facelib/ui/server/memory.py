"""The server's memory: how much one visitor may hold, and getting it back when they leave."""

import asyncio
import ctypes
import gc
import platform
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from typing import Any, cast

from streamlit.runtime import Runtime
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.uploaded_file_manager import UploadedFile

from facelib.errors import Refused

MAX_VISITOR_BYTES = 1_000_000_000
SWEEP_SECONDS = 5

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
"""Linux's allocator gives threads heaps of their own, and keeps freed pages until it is asked for them."""
_M_ARENA_MAX = -8


def check_room(name: str, size: int) -> None:
    """Refuse the file called `name` if a visitor would hold this many bytes with it."""
    if size > MAX_VISITOR_BYTES:
        limit = f"{MAX_VISITOR_BYTES // 10**6:,} MB for each visitor"
        raise Refused(name, f"no room within the limit of {limit}; remove files, or use the command line")


def let_go(files: Iterable[UploadedFile]) -> None:
    """Streamlit would keep every upload until its visitor leaves, even once the uploader is gone."""
    if context := get_script_run_ctx():
        for file in files:
            uploads = cast(MemoryUploadedFileManager, context.uploaded_file_mgr)
            uploads.remove_file(context.session_id, file.file_id)


def drop_departed(runtime: Runtime) -> set[str]:
    """Streamlit drops an expired session only when another ends. Returns the ids of those that remain."""
    sessions = runtime._session_mgr
    cast(Any, sessions)._session_storage._cache.expire()
    return {info.session.id for info in sessions.list_sessions()}


async def _sweep() -> None:
    present: set[str] = set()
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        before, present = present, drop_departed(Runtime.instance())
        if before - present:
            gc.collect()
        if _GLIBC:
            await asyncio.to_thread(_GLIBC.malloc_trim, 0)


@asynccontextmanager
async def sweeping(app: object) -> AsyncIterator[None]:
    """For as long as the app runs, give back what departed visitors and finished work have held."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)
    task = asyncio.create_task(_sweep())
    yield
    task.cancel()
