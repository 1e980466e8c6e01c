"""Hashes and HMAC, from the standard library."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, Callable

from algorithm import Algorithm, Bytes, Calls, Pieces
from protocol import Task

MAX_DIGEST_BYTES = 64


def find(task: Task) -> Algorithm:
    name = task.native_name
    if name and task.operation == "hash":
        import hashlib

        new = getattr(hashlib, name, None) or partial(hashlib.new, name)
        return _algorithm(task, f"hashlib {name}", new)
    if name and task.mode == "hmac":
        import hmac

        return _algorithm(task, f"hmac {name}", partial(hmac.new, task.key, digestmod=name))
    raise task.unknown()


def _algorithm(task: Task, api: str, new: Callable[[], Any]) -> Algorithm:
    def starter() -> Callable[[], Any]:
        # Copying a fresh state saves looking the hash up, and HMAC's keying.
        return new if task.sets_up else new().copy

    def set_up(_: memoryview) -> Calls:
        start = starter()

        def calls(numbers: Sequence[int], message: Bytes) -> Any:
            for _ in numbers:
                state = start()
                state.update(message)
                digest = state.digest()
            return digest

        return calls

    def set_up_pieces() -> Callable[[int], Pieces]:
        start = starter()
        return lambda _: _Pieces(start())

    return Algorithm(api, "allocates,hashlib", set_up, MAX_DIGEST_BYTES, set_up_pieces, probe=new)


class _Pieces:
    def __init__(self, state: Any) -> None:
        self._state = state

    def update(self, piece: Bytes, out: memoryview) -> int:
        self._state.update(piece)
        return 0

    def end(self, trailer: Bytes, out: memoryview) -> int:
        digest = self._state.digest()
        out[: len(digest)] = digest
        return len(digest)
