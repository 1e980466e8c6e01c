"""What all password hashes and key derivations share, whatever their library."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Callable

from cipherbench_worker.algorithms import Algorithm, Bytes
from cipherbench_worker.protocol import Costs, Task, Unsupported

Derive = Callable[[Bytes], bytes]

BASE64 = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
BCRYPT_BASE64 = b"./" + BASE64[:62]


def derivation(
    task: Task,
    api: str,
    notes: str,
    make: Callable[[Costs], Derive],
    decode: Callable[[bytes], bytes] = bytes,
) -> Algorithm:
    if task.aad:
        raise Unsupported(f"{api} is given no associated data")
    derive = make(task.costs)

    def calls(numbers: Sequence[int], password: Bytes) -> Bytes:
        for _ in numbers:
            output = derive(password)
        return decode(output)

    return Algorithm(
        api,
        ",".join(filter(None, ("allocates", notes))),
        set_up=lambda _: calls,
        takes_buffers=False,
        probe=lambda: make(_least(task.costs))(task.input),
    )


def _least(costs: Costs) -> Costs:
    """Costs that take no time, to learn whether the library takes the rest."""
    # A FIPS provider wants 1000 iterations of PBKDF2.
    iterations = 1 if costs.memory_kib else min(costs.iterations, 1000)
    return costs._replace(memory_kib=8 * costs.lanes, iterations=iterations, n=2, p=1, cost=4)


def bcrypt_setting(costs: Costs, salt: bytes) -> bytes:
    """The start of a `$2b$` string."""
    from binascii import b2a_base64

    digits = b2a_base64(salt).translate(bytes.maketrans(BASE64, BCRYPT_BASE64), b"=\n")
    return b"$2b$%02d$%s" % (costs.cost, digits)


def bcrypt_hash(encoded: bytes) -> bytes:
    """The raw hash at the end of a `$2b$` string."""
    from binascii import a2b_base64

    return a2b_base64(encoded[-31:].translate(bytes.maketrans(BCRYPT_BASE64, BASE64)) + b"=")
