"""The backend `pycryptodome`."""

from __future__ import annotations

import pycryptodome_aeads
import pycryptodome_ciphers
import pycryptodome_hashes
import pycryptodome_kdfs
import pycryptodome_public_keys
from algorithm import Algorithm
from protocol import Task
from pycryptodome_package import load, package, unknown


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
        return pycryptodome_hashes.find(task)
    if task.derives_key:
        return pycryptodome_kdfs.find(task)
    if not task.key:
        return pycryptodome_public_keys.find(task)
    if task.operation not in ("encrypt", "decrypt"):
        raise unknown(task)
    return pycryptodome_aeads.find(task) or pycryptodome_ciphers.find(task)
