"""What all public-key operations share, whatever their library."""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from cipherbench_worker.algorithms import Algorithm, Bytes, Call, each
from cipherbench_worker.protocol import Rejected, Task


class Keys(NamedTuple):
    """Makes, reads and encodes one primitive's keys."""

    generate: Callable[[], Any]
    read_private: Callable[[], Any]
    read_public: Callable[[bytes], Any]
    encode_private: Callable[[Any], dict[str, bytes]]
    encode_public: Callable[[Any], bytes]
    # The public key of a private one.
    public_of: Callable[[Any], Any] = lambda key: key.public_key()
    # Whether `generate` leaves the public key to be worked out when it is first asked for.
    defers_public: bool = False


class KeyScheme:
    """Each operation has a method that parses its keys and returns the call."""

    def __init__(self, task: Task, keys: Keys) -> None:
        self.task = task
        self.keys = keys
        self.extras: Callable[[], dict[str, bytes]] = dict

    def algorithm(self, api: str, method: str) -> Algorithm:
        make: Callable[[], Call] = getattr(self, method)
        return Algorithm(
            api=api,
            notes="allocates",
            set_up=lambda _: each(make()),
            takes_buffers=False,
            probe=make,
            extras=lambda: self.extras(),
            drop_extras=self._drop_extras,
        )

    def _drop_extras(self) -> None:
        self.extras = dict

    def keygen(self) -> Call:
        keys = self.keys

        def call(_: int, message: Bytes) -> Bytes:
            key = keys.generate()
            if keys.defers_public:
                keys.public_of(key)
            self.extras = lambda: {
                "public_key": keys.encode_public(keys.public_of(key)),
                **keys.encode_private(key),
            }
            return b""

        return call

    def export(self) -> Call:
        keys, key = self.keys, self.keys.read_private()
        return lambda _, message: keys.encode_public(keys.public_of(key))


def rejecting(inner: Call) -> Call:
    """Both libraries report a bad ciphertext as a ValueError."""

    def call(number: int, message: Bytes) -> Bytes:
        try:
            return inner(number, message)
        except ValueError as error:
            raise Rejected(str(error)) from None

    return call
