"""A worker that passes requests on to a real one, and misbehaves as told.

Usage: fake.py FAULT PRIMITIVE WORKER...   Only cases of that primitive meet the fault.
"""

import os
import subprocess
import sys
import time

FAULT, VICTIM, *REAL = sys.argv[1:]
IN, OUT = sys.stdin.buffer, sys.stdout.buffer
real = subprocess.Popen(REAL, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
sizes, calls, runs = {}, {}, {}


def read(stream):
    verb, fields = stream.readline().strip().decode(), {}
    while verb and (header := stream.readline().split()):
        fields[header[0].decode()] = stream.read(int(header[1]) + 1)[:-1]
    return verb, fields


def write(stream, verb, fields):
    body = b"".join(b"%s %d\n%s\n" % (k.encode(), len(v), v) for k, v in fields.items())
    stream.write(verb.encode() + b"\n" + body + b"\n")
    stream.flush()


def forward(verb, fields):
    write(real.stdin, verb, fields)
    return read(real.stdout)


def spin(seconds):
    start = time.perf_counter_ns()
    while time.perf_counter_ns() - start < seconds * 1e9:
        pass
    return b"%d" % (time.perf_counter_ns() - start)


def run(fields):
    case, timed = fields["case"], int(fields["timed"])
    calls[case] += timed + int(fields["untimed"])
    is_late = calls[case] >= 1000
    if FAULT == "fails-late" and is_late:
        return "error", {"reason": b"call 1000 failed \x1b[31m"}
    if FAULT == "hangs" and is_late:
        time.sleep(600)
    if FAULT == "crashes" and is_late:
        print("dying of shame", file=sys.stderr, flush=True)
        os.abort()
    if FAULT == "garbage" and is_late:
        OUT.write(os.urandom(500))
    while FAULT == "floods" and is_late:
        sys.stderr.write("noise " * 10000)
    if FAULT == "chatters":
        sys.stderr.write("noise " * 12000)
    if FAULT == "edits":
        with open("message", "ab") as message:
            message.write(b"x")
    if FAULT == "idles" and timed > 1:
        forward("run", fields | {"timed": b"0"})
        return "ok", {"wall_ns": spin(timed / 1e6)}
    if FAULT in ("logs", "jit"):
        with open(os.environ["FAKE_LOG"], "a") as log:
            first, count = int(fields["first_call"]), timed + int(fields["untimed"])
            print(os.getpid(), int(case), first, count, sizes[case], file=log)
    verb, reply = forward("run", fields)
    if FAULT == "trusts" and verb == "rejected":
        return "ok", {"wall_ns": b"1"}
    if FAULT == "sleeps" and verb == "ok":
        start = time.perf_counter_ns()
        time.sleep(timed / 100)
        reply["wall_ns"] = b"%d" % (time.perf_counter_ns() - start)
    runs[case] += 1
    if FAULT == "stalls" and runs[case] <= 2:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) + int(spin(0.03)))
    factor = {"slow-clock": 1000, "fast-clock": 0.1}.get(FAULT)
    if factor and is_late:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) * factor)
    return verb, reply


def finish(fields):
    verb, reply = forward("finish", fields)
    case = fields["case"]
    errs = {"wrong": True, "wrong-large": sizes[case] > 8192, "wrong-warm": calls[case] > 1000}
    if errs.get(FAULT) and reply.get("output"):
        reply["output"] = reply["output"][:-1] + bytes([reply["output"][-1] ^ 1])
    if FAULT == "trusts" and verb != "ok":
        return "ok", {}
    return verb, reply


def answer(verb, fields):
    if verb == "hello":
        extras = {"library": b"fake", "from_the_future": b"1"}
        extras["jit"] = b"true" if FAULT == "jit" else b"false"
        return "ok", forward(verb, fields)[1] | extras
    if FAULT == "ignores":
        fields.pop("from_the_future", None)
    case = fields.get("case")
    if verb == "prepare":
        sizes.pop(case, None)
        if fields["primitive"].decode() == VICTIM:
            sizes[case], calls[case], runs[case] = len(fields.get("input", b"")), 0, 0
    elif verb in ("run", "finish") and case in sizes:
        return run(fields) if verb == "run" else finish(fields)
    return forward(verb, fields)


while (request := read(IN))[0]:
    write(OUT, *answer(*request))
real.stdin.close()
real.wait()
os.close(OUT.fileno())
time.sleep(0.05 if FAULT == "lingers" else 0)
os._exit(0)
