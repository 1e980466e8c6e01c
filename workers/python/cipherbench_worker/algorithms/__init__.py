"""One operation of a library, as the scopes see it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable, NamedTuple, Protocol, Union

Bytes = Union[bytes, bytearray, memoryview]

# Given the call's number and a whole message, returns the output.
Call = Callable[[int, Bytes], Bytes]

# Makes a call for each number, of which there is at least one, and returns the last output.
# The quickest operations write this loop themselves: one more Python function around each call
# would add a tenth to a short message's time.
Calls = Callable[[Sequence[int], Bytes], Bytes]


def each(call: Call) -> Calls:
    def calls(numbers: Sequence[int], message: Bytes) -> Bytes:
        for number in numbers:
            output = call(number, message)
        return output

    return calls


class Pieces(Protocol):
    """One message that comes in pieces. Each method returns how much it wrote to `out`."""

    def update(self, piece: Bytes, out: memoryview) -> int: ...

    def end(self, trailer: Bytes, out: memoryview) -> int: ...


class Algorithm(NamedTuple):
    api: str
    notes: str
    # Makes the library's objects anew. It is given the output buffer, of `output_bytes`.
    set_up: Callable[[memoryview], Calls]
    output_bytes: int = 0
    # Likewise, where the API takes pieces. The result starts the message of a call's number.
    set_up_pieces: Callable[[], Callable[[int], Pieces]] | None = None
    # The end of the input that goes to `Pieces.end`: a tag, or the block with the padding.
    trailer_bytes: int = 0
    # Whether a message may be any buffer, and not only `bytes`.
    takes_buffers: bool = True
    # Tries what the library checks only on use, so that `prepare` can refuse it.
    probe: Callable[[], object] | None = None
    # Encodes what the last call left for `finish` alone.
    extras: Callable[[], dict[str, bytes]] = dict
    # Forgets that.
    drop_extras: Callable[[], object] = dict
