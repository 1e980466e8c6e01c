"""The backend `python`: `cryptography`, `hashlib`, and the usual packages for password hashes."""

from __future__ import annotations

import ciphers
import hashes
import hybrid_kem
import kdfs
import public_keys
import siv
from algorithm import Algorithm
from fips import is_in_fips_mode
from protocol import Task


def greeting() -> dict[str, str]:
    import platform
    import ssl

    packages = "".join(f"; {package}" for package in kdfs.installed_packages())
    try:
        import cryptography
        from cryptography.hazmat.backends.openssl import backend
    except ImportError:
        library, version, openssl = "hashlib", platform.python_version(), ssl.OPENSSL_VERSION
    else:
        library, version = "cryptography", cryptography.__version__
        mode = " in FIPS mode" if is_in_fips_mode() else ""
        openssl = f"{backend.openssl_version_text()}{mode}; hashlib on {ssl.OPENSSL_VERSION}"
    return {
        "library": library,
        "version": version,
        "provider": openssl + packages,
        "native_names": "python",
    }


def find(task: Task) -> Algorithm:
    if task.operation in ("hash", "mac"):
        return hashes.find(task)
    if task.derives_key:
        return kdfs.find(task)
    if (task.primitive, task.mode) == ("aes", "siv") and task.operation in ("encrypt", "decrypt"):
        return siv.find(task)
    if task.key:
        return ciphers.find(task)
    if task.primitive == "x25519-ml-kem-768":
        return hybrid_kem.find(task)
    return public_keys.find(task)
