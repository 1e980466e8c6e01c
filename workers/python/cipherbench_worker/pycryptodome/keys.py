"""Makes, reads and encodes PyCryptodome's keys."""

from __future__ import annotations

from functools import partial
from typing import Any

from cipherbench_worker.algorithms.key_scheme import Keys
from cipherbench_worker.protocol import Task
from cipherbench_worker.pycryptodome.loader import load

CURVES = ("p256", "p384", "secp256k1", "ed25519", "x25519")
# The module of each key that the protocol sends raw, and the name of its parameter set there.
RAW_KEYS = {
    "ml-dsa-44": ("MLDSA", "ML_DSA_44"),
    "ml-dsa-65": ("MLDSA", "ML_DSA_65"),
    "ml-dsa-87": ("MLDSA", "ML_DSA_87"),
    "slh-dsa-sha2-128s": ("SLHDSA", "SLH_DSA_SHA2_128s"),
    "slh-dsa-sha2-128f": ("SLHDSA", "SLH_DSA_SHA2_128f"),
}


def keys_for(task: Task) -> Keys:
    if task.primitive in RAW_KEYS:
        return _raw_keys(task)
    if task.primitive in CURVES:
        module = load("PublicKey.ECC")
        curve = "curve25519" if task.primitive == "x25519" else task.primitive
        generate = partial(module.generate, curve=curve)
        pkcs8: dict[str, Any] = {"use_pkcs8": True}
    else:
        module = load("PublicKey.RSA")
        generate, pkcs8 = partial(module.generate, int(task.primitive[4:])), {"pkcs": 8}
    return Keys(
        generate,
        lambda: module.import_key(task.private_key),
        module.import_key,
        lambda key: {"private_key": key.export_key(format="DER", **pkcs8)},
        lambda key: key.export_key(format="DER"),
        defers_public=task.primitive in CURVES,
    )


def _raw_keys(task: Task) -> Keys:
    name, parameter_set = RAW_KEYS[task.primitive]
    module = load(f"PublicKey.{name}")
    chosen = getattr(module, parameter_set)
    construct = partial(module.construct, param_set=chosen)
    private = {"seed": task.seed} if task.seed and name == "MLDSA" else {"sk": task.private_key}
    return Keys(
        partial(module.generate, param_set=chosen),
        partial(construct, **private),
        lambda key: construct(pk=key),
        lambda key: {"private_key": key.sk},
        lambda key: key.pk,
    )
