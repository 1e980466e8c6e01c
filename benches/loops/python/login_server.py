"""A server that runs one hash at a time on each core, as advised, and queues the other logins.

Usage: ALGORITHM COSTS ARRIVALS, with the costs and the arrivals (in seconds) joined by commas.
Prints the CPU seconds of one hash, and then the seconds that each login took.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from argon2.low_level import Type, hash_secret_raw

WARMUP_SECONDS = 1

if sys.argv[1] != "argon2id":
    sys.exit(f"this server has no {sys.argv[1]}")
memory_kib, iterations, lanes = map(int, sys.argv[2].split(","))
arrivals = [float(word) for word in sys.argv[3].split(",")]


def log_in(arrived: float) -> float:
    hash_secret_raw(b"hunter2", os.urandom(16), iterations, memory_kib, lanes, 32, Type.ID)
    return time.perf_counter() - arrived


warm = time.perf_counter() + WARMUP_SECONDS
while time.perf_counter() < warm:
    log_in(0)

start, cpu_before = time.perf_counter(), time.process_time()
with ThreadPoolExecutor(max_workers=len(os.sched_getaffinity(0))) as threads:
    logins = []
    for arrival in arrivals:
        time.sleep(max(0, start + arrival - time.perf_counter()))
        logins.append(threads.submit(log_in, start + arrival))
print((time.process_time() - cpu_before) / len(arrivals))
for login in logins:
    print(login.result())
