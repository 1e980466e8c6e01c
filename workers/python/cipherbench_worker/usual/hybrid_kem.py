"""X25519MLKEM768, put together from `cryptography`'s two halves as TLS does it."""

from __future__ import annotations

from typing import Any

from cipherbench_worker.algorithms import Algorithm, Bytes, Call
from cipherbench_worker.algorithms.key_scheme import Keys, KeyScheme, rejecting
from cipherbench_worker.protocol import Task, Unsupported

# X25519's part is the last 32 bytes of each key, ciphertext and secret.
CUT = -32


def find(task: Task) -> Algorithm:
    if task.mode or task.operation not in ("keygen", "export", "encapsulate", "decapsulate"):
        raise task.unknown()
    api = f"asymmetric.mlkem and x25519 {task.operation}"
    return _Scheme(task, _keys(task)).algorithm(api, task.operation)


def _keys(task: Task) -> Keys:
    """Each key is a pair."""
    from cryptography import __version__
    from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

    try:
        from cryptography.hazmat.primitives.asymmetric import mlkem
    except ImportError:
        raise Unsupported(f"cryptography {__version__} has no ML-KEM") from None

    def read_private() -> Any:
        if not task.seed:
            raise Unsupported("cryptography reads seeds, not expanded private keys")
        kem = mlkem.MLKEM768PrivateKey.from_seed_bytes(task.seed[:CUT])
        return kem, X25519PrivateKey.from_private_bytes(task.seed[CUT:])

    def read_public(key: bytes) -> Any:
        kem = mlkem.MLKEM768PublicKey.from_public_bytes(key[:CUT])
        return kem, X25519PublicKey.from_public_bytes(key[CUT:])

    return Keys(
        lambda: (mlkem.MLKEM768PrivateKey.generate(), X25519PrivateKey.generate()),
        read_private,
        read_public,
        lambda pair: {"seed": b"".join(key.private_bytes_raw() for key in pair)},
        lambda pair: b"".join(key.public_bytes_raw() for key in pair),
        lambda pair: [key.public_key() for key in pair],
    )


class _Scheme(KeyScheme):
    def encapsulate(self) -> Call:
        from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey

        kem, peer = self.keys.read_public(self.task.public_key)

        def call(_: int, message: Bytes) -> Any:
            (secret, ciphertext), own = kem.encapsulate(), X25519PrivateKey.generate()
            both = secret + own.exchange(peer)
            self.extras = lambda: {"secret": both}
            return ciphertext + own.public_key().public_bytes_raw()

        return call

    def decapsulate(self) -> Call:
        from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PublicKey

        kem, own = self.keys.read_private()

        def call(_: int, message: Bytes) -> Any:
            peer = X25519PublicKey.from_public_bytes(bytes(message[CUT:]))
            return kem.decapsulate(message[:CUT]) + own.exchange(peer)

        return rejecting(call)
