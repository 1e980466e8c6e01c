"""The backend `pycryptodome`."""

from __future__ import annotations

from cipherbench_worker.algorithms import Algorithm
from cipherbench_worker.protocol import Task
from cipherbench_worker.pycryptodome import aeads, ciphers, hashes, kdfs, public_keys
from cipherbench_worker.pycryptodome.loader import load, package, unknown


def greeting() -> dict[str, str]:
    # Its RSA is several times faster where it finds GMP on the system.
    uses_gmp = "GMP" in load("Math.Numbers", "Integer").__name__
    return {
        "library": "PyCryptodome",
        "version": package().__version__,
        "provider": "GMP for large integers" if uses_gmp else "",
    }


def find(task: Task) -> Algorithm:
    if task.operation in ("hash", "mac"):
        return hashes.find(task)
    if task.derives_key:
        return kdfs.find(task)
    if not task.key:
        return public_keys.find(task)
    if task.operation not in ("encrypt", "decrypt"):
        raise unknown(task)
    return aeads.find(task) or ciphers.find(task)
