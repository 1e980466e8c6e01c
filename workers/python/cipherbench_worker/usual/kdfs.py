"""Password hashes and key derivation, from `hashlib`, `cryptography`, `argon2-cffi` or `bcrypt`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from importlib import import_module
from typing import Any

from cipherbench_worker.algorithms import Algorithm
from cipherbench_worker.algorithms.derivation import Derive, bcrypt_hash, bcrypt_setting, derivation
from cipherbench_worker.protocol import Costs, Task, Unsupported

MAX_SCRYPT_BYTES = 2**31 - 2


def find(task: Task) -> Algorithm:
    if task.primitive in ("sha256", "sha512"):
        found = {"pbkdf2": _pbkdf2, "hkdf": _hkdf}.get(task.mode)
    else:
        whole = {"argon2id": _argon2id, "scrypt": _scrypt, "bcrypt": _bcrypt}
        found = None if task.mode else whole.get(task.primitive)
    if not found:
        raise task.unknown()
    return found(task)


def installed_packages() -> Iterator[str]:
    """Those that only this file uses, with their versions."""
    from importlib.metadata import PackageNotFoundError, version

    for package in ("argon2-cffi", "bcrypt"):
        try:
            yield f"{package} {version(package)}"
        except PackageNotFoundError:
            continue


def _optional(module: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        return None


def _pbkdf2(task: Task) -> Algorithm:
    from hashlib import pbkdf2_hmac

    def make(costs: Costs) -> Derive:
        rest = (task.salt, costs.iterations, task.output_bytes)
        return lambda password: pbkdf2_hmac(task.primitive, password, *rest)

    return derivation(task, "hashlib.pbkdf2_hmac", "hashlib", make)


def _hkdf(task: Task) -> Algorithm:
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.kdf.hkdf import HKDF

    digest = getattr(hashes, task.primitive.upper())()
    length, salt, info = task.output_bytes, task.salt or None, task.info

    def derive(key: Any) -> bytes:
        # An object derives once.
        return HKDF(digest, length, salt, info).derive(key)

    return derivation(task, "cryptography HKDF.derive", "", lambda _: derive)


def _scrypt(task: Task) -> Algorithm:
    import hashlib

    if not hasattr(hashlib, "scrypt"):
        raise Unsupported("this Python's hashlib was built without scrypt")

    def make(costs: Costs) -> Derive:
        n, r, p = costs.n, costs.r, costs.p
        # What OpenSSL counts against the cap, which is 32 MiB unless given.
        needed = 128 * r * (n + p + 2)
        if needed > MAX_SCRYPT_BYTES:
            raise Unsupported("hashlib.scrypt takes less than 2 GiB")
        return partial(
            hashlib.scrypt, salt=task.salt, n=n, r=r, p=p, maxmem=needed, dklen=task.output_bytes
        )

    return derivation(task, "hashlib.scrypt", "hashlib", make)


def _argon2id(task: Task) -> Algorithm:
    if low_level := _optional("argon2.low_level"):
        return _argon2_cffi(task, low_level)
    module = _optional("cryptography.hazmat.primitives.kdf.argon2")
    if not module:
        raise Unsupported(
            "Argon2 needs `cryptography` 44 or later, or `python -m pip install argon2-cffi`"
        )

    def make(costs: Costs) -> Derive:
        new = partial(
            module.Argon2id,
            salt=task.salt,
            length=task.output_bytes,
            iterations=costs.iterations,
            lanes=costs.lanes,
            memory_cost=costs.memory_kib,
        )
        return lambda password: new().derive(password)

    return derivation(task, "cryptography Argon2id.derive", "", make)


def _argon2_cffi(task: Task, low_level: Any) -> Algorithm:
    def make(costs: Costs) -> Derive:
        return partial(
            low_level.hash_secret_raw,
            salt=task.salt,
            time_cost=costs.iterations,
            memory_cost=costs.memory_kib,
            parallelism=costs.lanes,
            hash_len=task.output_bytes,
            type=low_level.Type.ID,
        )

    notes = "argon2-cffi,threads" if task.costs.lanes > 1 else "argon2-cffi"
    return derivation(task, "argon2.low_level.hash_secret_raw", notes, make)


def _bcrypt(task: Task) -> Algorithm:
    bcrypt = _optional("bcrypt")
    if not bcrypt:
        raise Unsupported("this Python has no `bcrypt`; `python -m pip install bcrypt` gets it")

    def make(costs: Costs) -> Derive:
        setting = bcrypt_setting(costs, task.salt)
        return lambda password: bcrypt.hashpw(password, setting)

    return derivation(task, "bcrypt.hashpw", "bcrypt", make, bcrypt_hash)
