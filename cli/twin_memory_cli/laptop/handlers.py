"""Finding a function's handler, as Lambda does."""

import importlib
from functools import cache

from twin_memory.catalog.function import Function
from twin_memory.handler import Handler


@cache
def handler_of(function: Function) -> Handler:
    handler: Handler = importlib.import_module(f"twin_memory_functions.{function.name}").handler
    return handler
