"""Hashes and MACs, from PyCryptodome."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

from cipherbench_worker.algorithms import Algorithm
from cipherbench_worker.algorithms.digests import whole_messages, with_state
from cipherbench_worker.protocol import Task
from cipherbench_worker.pycryptodome.loader import load, unknown

# The module in `Crypto.Hash`, and what its calls take beside the message.
HASHES: dict[str, tuple[str, dict[str, str]]] = {
    **{
        name: (name.upper(), {}) for name in ("md5", "sha1", "sha224", "sha256", "sha384", "sha512")
    },
    "sha512-224": ("SHA512", {"truncate": "224"}),
    "sha512-256": ("SHA512", {"truncate": "256"}),
    "sha3-224": ("SHA3_224", {}),
    "sha3-256": ("SHA3_256", {}),
    "sha3-384": ("SHA3_384", {}),
    "sha3-512": ("SHA3_512", {}),
    "blake2b-512": ("BLAKE2b", {}),
    "blake2s-256": ("BLAKE2s", {}),
    "ascon-hash256": ("AsconHash256", {}),
}
KMAC_BYTES = {"kmac128": 32, "kmac256": 64}


def find(task: Task) -> Algorithm:
    if task.operation == "mac":
        return _mac(task)
    if task.mode or task.primitive not in HASHES:
        raise unknown(task)
    name, options = HASHES[task.primitive]
    module = load(f"Hash.{name}")
    new = partial(module.new, **options)
    found = with_state(task, f"Crypto.Hash.{name}.new", "allocates", new, copies=False)
    # Release 4 added a call that makes no object.
    if task.chunk_bytes or not hasattr(module, "digest"):
        return found
    calls = whole_messages(partial(module.digest, **options))
    return found._replace(api=f"Crypto.Hash.{name}.digest", set_up=lambda _: calls)


def _mac(task: Task) -> Algorithm:
    def keyed(name: str, copies: bool, **options: Any) -> Algorithm:
        new = partial(load(f"Hash.{name}").new, key=task.key, **options)
        notes = "allocates" if copies else "allocates,rekeys"
        return with_state(task, f"Crypto.Hash.{name}.new", notes, new, copies)

    scheme = task.primitive, task.mode
    if task.mode == "hmac" and task.primitive in HASHES and not HASHES[task.primitive][1]:
        return keyed("HMAC", True, digestmod=load(f"Hash.{HASHES[task.primitive][0]}"))
    if scheme == ("aes", "cmac"):
        return keyed("CMAC", True, ciphermod=load("Cipher.AES"))
    if scheme == ("blake2b-512", "keyed"):
        return keyed("BLAKE2b", False)
    if task.primitive in KMAC_BYTES and not task.mode:
        return keyed(task.primitive.upper(), False, mac_len=KMAC_BYTES[task.primitive])
    if scheme == ("aes", "gmac"):
        aes = load("Cipher.AES")
        gcm: Callable[[], Any] = partial(aes.new, task.key, aes.MODE_GCM, nonce=task.iv)
        return with_state(task, "Crypto.Cipher.AES MODE_GCM", "allocates,rekeys", gcm, copies=False)
    raise unknown(task)
