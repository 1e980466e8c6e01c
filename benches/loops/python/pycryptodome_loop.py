"""Prints the nanoseconds that PyCryptodome's AES-128-GCM takes for a message of the given size."""

import sys
from time import perf_counter_ns

from Crypto.Cipher import AES


def fastest(size: int, seconds: float) -> float:
    """Returns the nanoseconds per call of the fastest batch of about 0.1 ms."""
    key, message, sealed = bytes(16), bytes(size), bytearray(size)
    best, sent = float("inf"), 0
    end = perf_counter_ns() + seconds * 1e9
    while perf_counter_ns() < end:
        counters = range(sent, sent + 1 + int(1e5 / best))
        start = perf_counter_ns()
        for counter in counters:
            gcm = AES.new(key, AES.MODE_GCM, nonce=counter.to_bytes(12, "big"))
            gcm.encrypt_and_digest(message, output=sealed)
        best = min(best, (perf_counter_ns() - start) / len(counters))
        sent = counters.stop
    return best


if __name__ == "__main__":
    fastest(int(sys.argv[1]), 0.1)
    print(fastest(int(sys.argv[1]), 0.5))
