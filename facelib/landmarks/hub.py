"""Downloading one public file from the model hub, and giving up as soon as nothing is arriving.

`hf_hub_download` retries a dead server for minutes and reports progress every 10 MB, so the file is read
by one request of huggingface_hub's own client. That request carries no token and no telemetry.
"""

import hashlib
import queue
import threading

from facelib.errors import FacelibError

PATIENCE = 4.0
"""Seconds of silence after which a download has failed."""


def download(repository: str, name: str, *, sha256: str, size: int) -> bytes:
    """The file's content, with progress on stderr. It is refused if it runs past `size` bytes."""
    from huggingface_hub import get_session, hf_hub_url
    from rich.console import Console
    from rich.progress import Progress

    arrivals: queue.Queue[bytes | Exception | None] = queue.Queue()
    over = threading.Event()
    url, headers = hf_hub_url(repository, name), {"user-agent": "facelib"}

    def receive() -> None:
        try:
            with get_session().stream("GET", url, headers=headers, timeout=2 * PATIENCE) as answer:
                if not answer.is_success:
                    raise FacelibError(f"the hub answered {answer.status_code} {answer.reason_phrase}")
                for chunk in answer.iter_bytes():
                    if over.is_set():
                        return
                    arrivals.put(chunk)
            arrivals.put(None)
        except Exception as error:
            arrivals.put(error)

    # No timeout covers looking up a name, so the waiting is left to a thread that can be abandoned.
    threading.Thread(target=receive, daemon=True).start()
    content, console = bytearray(), Console(stderr=True)
    bar = Progress(console=console, disable=not console.is_terminal, transient=True, redirect_stdout=False)
    try:
        with bar:
            task = bar.add_task("Downloading", total=size)
            while len(content) <= size and (arrival := arrivals.get(timeout=PATIENCE)) is not None:
                if isinstance(arrival, Exception):
                    cause = " ".join(str(arrival).split()).rstrip(".") or type(arrival).__name__
                    raise FacelibError(cause) from arrival
                content += arrival
                bar.update(task, completed=len(content))
    except queue.Empty:
        raise FacelibError(f"the hub sent nothing for {PATIENCE:g} seconds") from None
    finally:
        over.set()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise FacelibError("the download has the wrong checksum")
    return bytes(content)
