"""Imports PyCryptodome's modules, under either of the names that it is installed as."""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

from cipherbench_worker.protocol import Task, Unsupported


@cache
def package() -> Any:
    for name in ("Cryptodome", "Crypto"):
        try:
            found = import_module(name)
        except ImportError:
            continue
        # PyCrypto, which it grew out of, is `Crypto` too.
        if getattr(found, "version_info", (0,)) >= (3,):
            return found
    raise Unsupported(
        "this Python has no PyCryptodome; `python -m pip install pycryptodome` gets it"
    )


def load(module: str, name: str = "") -> Any:
    """A module, or one name in it. Older releases lack some."""
    root = package()
    try:
        found = import_module(f"{root.__name__}.{module}")
        return getattr(found, name) if name else found
    except (ImportError, AttributeError):
        raise Unsupported(f"PyCryptodome {root.__version__} has no {name or module}") from None


def unknown(task: Task) -> Unsupported:
    return task.unknown("PyCryptodome has")
