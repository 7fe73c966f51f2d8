"""The whole service in one process."""

import gc
import os
import signal
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from twin_memory.adapters.sqlite.database import essential
from twin_memory.base.errors import Damaged
from twin_memory.base.logs import logger
from twin_memory.base.settings import Settings
from twin_memory.catalog.function import Needs
from twin_memory.catalog.routes import CONSOLE, ROUTES, SEARCH
from twin_memory.engine.backend import Backend
from twin_memory.model.embedder import EmbedderUnavailable
from twin_memory.model.reader import ReaderUnavailable
from twin_memory.wiring import assemble, describe, describe_embedder, reader_for, warm_up
from twin_memory_cli.laptop.connections import answer
from twin_memory_cli.laptop.folder import Folder
from twin_memory_cli.laptop.gateway import Gateway
from twin_memory_cli.laptop.handlers import handler_of
from twin_memory_cli.laptop.model import load_model
from twin_memory_cli.laptop.shares import YieldingClock
from twin_memory_cli.laptop.threads import ending_the_process, start_workers
from twin_memory_cli.terminal import Stop, tell

_WELCOME = """
There was no key, so here is one. It is shown only now. Paste this into another terminal:

export TWIN_MEMORY_API_KEY={key}
curl {url}/v1/memory/add \\
  -H "Authorization: Bearer $TWIN_MEMORY_API_KEY" -H "X-Twin-Account: alice" \\
  -d '{{"items": [{{"role": "user", "text": "I just moved to Lisbon."}}], "wait": true}}'
"""


def serve(settings: Settings, data: Path, host: str, port: int) -> None:
    clock = YieldingClock()
    folder = Folder(data, clock, create=True)
    try:
        backend = assemble(
            settings, clock, folder.tables, folder.queues, folder.objects, Needs.SEARCH, reader=reader_for(settings)
        )
    except (ReaderUnavailable, EmbedderUnavailable) as error:
        raise Stop(str(error)) from error
    with ending_the_process(), folder.served(), _listen(host, port) as listener:
        _settle_in()
        with suppress(Damaged):  # What can still be read is served, so that it can be exported.
            folder.inspect()
            folder.database.verify()
            folder.objects.delete_unlisted()
        with essential():
            key = None if backend.keys.all() else backend.keys.create("default", writes=True)
        if trouble := load_model(backend):
            tell(f"Search goes by words alone until the embedding model is there: {trouble}")
        warm_up(SEARCH, backend)
        gc.freeze()  # Or a full collection walks every module, for some 40 ms, in the middle of a request.
        start_workers(backend, folder)
        _announce(backend, folder, key, f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
        try:
            answer(Gateway(replace(backend, check_writable=folder.database.check_writable)), listener)
        finally:
            with suppress(Damaged):
                folder.database.scrub()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise Stop(f"cannot listen on {host} port {port}: {reason}") from error


def _settle_in() -> None:
    logger.setLevel(os.environ.get("POWERTOOLS_LOG_LEVEL", "WARNING").upper())
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # A request needs the interpreter several times over, and by default waits 5 ms for it each time a worker has it.
    sys.setswitchinterval(0.0005)
    for route in ROUTES:
        if Needs.MCP not in route.needs:  # That library takes a second to import, and most starts never use it.
            handler_of(route)


def _announce(backend: Backend, folder: Folder, new_key: str | None, url: str) -> None:
    tell(f"Twin Memory is at {url}, with its data in {folder.path}.")
    tell(f"The console is at {url}{CONSOLE.path}")
    tell(describe(backend.settings))
    tell(describe_embedder(backend.settings))
    if new_key:
        tell(_WELCOME.format(key=new_key, url=url))
