"""Password hashes and key derivation, from PyCryptodome."""

from __future__ import annotations

from functools import partial
from typing import Any, Callable

from cipherbench_worker.algorithms import Algorithm
from cipherbench_worker.algorithms.derivation import Derive, bcrypt_hash, derivation
from cipherbench_worker.protocol import Costs, Task
from cipherbench_worker.pycryptodome.loader import load, unknown


def find(task: Task) -> Algorithm:
    def call(name: str, options: Callable[[Costs], dict[str, Any]], notes: str = "") -> Algorithm:
        function = load("Protocol.KDF", name)

        def make(costs: Costs) -> Derive:
            return partial(function, salt=task.salt, **options(costs))

        decode = bcrypt_hash if name == "bcrypt" else bytes
        return derivation(task, f"Crypto.Protocol.KDF.{name}", notes, make, decode)

    def argon2(costs: Costs) -> dict[str, Any]:
        return {
            "key_len": length,
            "time_cost": costs.iterations,
            "memory_cost": costs.memory_kib,
            "lanes": costs.lanes,
            "variant": load("Protocol.KDF", "Argon2Variant").ARGON2ID,
        }

    scheme, length = (task.primitive, task.mode), task.output_bytes
    if scheme == ("argon2id", ""):
        return call("argon2", argon2, "threads" if task.costs.lanes > 1 else "")
    if scheme == ("scrypt", ""):
        return call("scrypt", lambda c: {"key_len": length, "N": c.n, "r": c.r, "p": c.p})
    if scheme == ("bcrypt", ""):
        return call("bcrypt", lambda costs: {"cost": costs.cost})
    if task.primitive not in ("sha256", "sha512") or task.mode not in ("pbkdf2", "hkdf"):
        raise unknown(task)
    digest = load(f"Hash.{task.primitive.upper()}")
    if task.mode == "hkdf":
        return call("HKDF", lambda _: {"key_len": length, "hashmod": digest, "context": task.info})
    # Given the hash this way, and not as `prf`, the loop runs in C.
    return call(
        "PBKDF2", lambda c: {"dkLen": length, "count": c.iterations, "hmac_hash_module": digest}
    )
