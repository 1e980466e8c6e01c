"""Prints the nanoseconds of one password hash, whose call is the argument."""

import hashlib
import os
import sys
import time
from contextlib import suppress
from importlib import import_module

names: dict[str, object] = {"hashlib": hashlib, "password": b"hunter2", "salt": os.urandom(16)}
for package in ("argon2", "bcrypt"):
    with suppress(ImportError):
        names[package] = import_module(package)
with suppress(ImportError):
    names["Argon2id"] = import_module("cryptography.hazmat.primitives.kdf.argon2").Argon2id

start = time.perf_counter_ns()
eval(sys.argv[1], names)
print(time.perf_counter_ns() - start)
