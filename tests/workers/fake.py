"""A worker that passes requests on to a real one, and misbehaves as told.

Usage: fake.py FAULT PRIMITIVE WORKER...   Only cases of that primitive meet the fault.
"""

import os
import signal
import subprocess
import sys
import time

FAULT, VICTIM, *REAL = sys.argv[1:]
IN, OUT = sys.stdin.buffer, sys.stdout.buffer
real = subprocess.Popen(REAL, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
sizes, runs, costs, tasks = {}, {}, {}, {}
met, kept, refusals, heap = set(), {}, [], []
# What a worker that is honest with another library may change in the handshakes that it times.
OTHER_HANDSHAKES = {
    "resumes": {"resumed": b"true"},
    "never-resumes": {"resumed": b""},
    "other-group": {"group": b"x25519"},
}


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


def size_of(task):
    path = task.get("input_path")
    return os.path.getsize(path) if path else len(task.get("input", b""))


def spin(seconds):
    start = time.perf_counter_ns()
    while time.perf_counter_ns() - start < seconds * 1e9:
        pass
    return b"%d" % (time.perf_counter_ns() - start)


def pause_in_second_pass():
    """Leaves a file named `paused`, and waits to be killed."""
    with open("passes", "a+") as passes:
        print(os.getpid(), file=passes)
        passes.seek(0)
        is_second = len(set(passes)) > 1
    if is_second:
        open("paused", "w").close()
        time.sleep(600)


def chain(name):
    """The fields of another test chain."""
    catalogue = os.path.join(os.path.dirname(__file__), "../../catalogue")

    def table(file, name):
        with open(os.path.join(catalogue, file)) as text:
            lines = text.read().split(f"[{name}]\n")[1].split("\n[")[0].splitlines()
        return dict(line.replace('"', "").split(" = ", 1) for line in lines if " = " in line)

    fields = table("test-certificates.toml", name)
    fields["private_key"] = table("test-keys.toml", fields.pop("key"))["private_key"]
    return {name: bytes.fromhex(value) for name, value in fields.items()}


def overlooks(verb, reply):
    """Whether this is the Nth refusal of `overlooks-N`. The library's own reason is logged."""
    if verb == "ok" or not FAULT.startswith("overlooks-"):
        return False
    refusals.append(verb)
    if FAULT != f"overlooks-{len(refusals)}":
        return False
    with open(os.environ["FAKE_LOG"], "ab") as log:
        log.write(reply["reason"])
    return True


def step(fields):
    verb, reply = forward("step", fields)
    if FAULT == "other-secret":
        reply["secret"] = bytes(32)
    if overlooks(verb, reply):
        # A server that overlooks a binder resumes, as it did the last time.
        return "ok", {"done": b"true", "output": kept.get("flight", b"")}
    if "new" in fields and verb == "ok" and len(reply["output"]) < 500:
        kept["flight"] = reply["output"]
    return verb, reply


def run(fields):
    case, timed = fields["case"], int(fields["timed"])
    first, count = int(fields["first_call"]), timed + int(fields["untimed"])
    runs[case] += 1
    # Only a case that is being timed is run three times. A count of calls would depend on speed.
    is_late = runs[case] > 2
    if FAULT.startswith("chain-") and is_late:
        forward("prepare", tasks[case] | chain(FAULT.removeprefix("chain-")))
    if FAULT in OTHER_HANDSHAKES:
        forward("prepare", tasks[case] | OTHER_HANDSHAKES[FAULT])
    if FAULT == "fails-late" and is_late:
        return "error", {"reason": b"a late call failed \x1b[31m"}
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
    if FAULT == "caches" and timed > 1:
        # The last call is made, and the others are charged a nanosecond each.
        last = {"first_call": b"%d" % (first + count - 1), "untimed": b"0", "timed": b"1"}
        once = int(forward("run", fields | last)[1]["wall_ns"])
        return "ok", {"wall_ns": b"%d" % (once + int(spin(timed / 1e9)))}
    if FAULT == "suspends" and not os.path.exists("paused"):
        # As Ctrl-Z or a suspended laptop does, while a reply is awaited.
        open("paused", "w").close()
        os.kill(os.getppid(), signal.SIGSTOP)
        time.sleep(3)
        os.kill(os.getppid(), signal.SIGCONT)
        time.sleep(0.2)
    if FAULT == "edits":
        with open("message", "ab") as message:
            message.write(b"x")
    if FAULT == "idles" and is_late:
        forward("run", fields | {"timed": b"0"})
        return "ok", {"wall_ns": spin(timed / 1e6)}
    if FAULT in ("logs", "jit"):
        with open(os.environ["FAKE_LOG"], "a") as log:
            print(os.getpid(), int(case), first, count, sizes[case], file=log)
    if FAULT == "grows" and costs[case] > 100_000:
        with open(os.environ["FAKE_LOG"], "a") as log:
            print("grows" if len(heap) < 5 else "is grown", file=log)
        if len(heap) < 5:
            heap.append(b"x" * (8 << 20))
    if FAULT == "has-threads":
        with open(os.environ["FAKE_LOG"], "a") as log:
            print(os.sched_getaffinity(0), file=log)
    if FAULT == "pauses" and is_late:
        pause_in_second_pass()
    if FAULT == "hangs-large" and sizes[case] > 8192:
        time.sleep(600)
    verb, reply = forward("run", fields)
    if FAULT in ("remembers", "object-remembers") and verb == "ok":
        unmet = ("case",) if FAULT == "remembers" else ()
        asked = frozenset(item for item in tasks[case].items() if item[0] not in unmet)
        # The work is made to last, so that it shows on a machine of any speed.
        reply = {"wall_ns": b"%d" % (20 * timed) if asked in met else spin(0.001)}
        met.add(asked)
    # A setup that takes as long as five calls.
    if FAULT == "sets-up-late" and verb == "ok" and runs[case] == 1:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) + int(spin(int(reply["wall_ns"]) / 2e8)))
    if overlooks(verb, reply):
        return "ok", {"wall_ns": b"1"}
    if FAULT == "trusts" and verb == "rejected":
        return "ok", {"wall_ns": b"1"}
    if FAULT == "sleeps" and verb == "ok":
        start = time.perf_counter_ns()
        time.sleep(timed / 100)
        reply["wall_ns"] = b"%d" % (time.perf_counter_ns() - start)
    # Every batch that can set the batch size stalls, but not the last of a pass.
    if FAULT == "stalls" and count == timed and first + count < 2**32:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) + int(spin(0.03)))
    if FAULT == "shrinks" and verb == "ok" and count > timed:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) // 20)
    if FAULT == "slow-clock" and is_late:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) + 600 * 10**9)
    if FAULT == "fast-clock" and is_late:
        reply["wall_ns"] = b"%d" % (int(reply["wall_ns"]) // 10)
    return verb, reply


def finish(fields):
    verb, reply = forward("finish", fields)
    case = fields["case"]
    errs = {"wrong": True, "wrong-large": sizes[case] > 8192, "wrong-warm": runs[case] > 1}
    errs["wrong-costly"] = costs[case] > 100_000
    if errs.get(FAULT) and reply.get("output"):
        reply["output"] = reply["output"][:-1] + bytes([reply["output"][-1] ^ 1])
    if errs.get(FAULT) and "output_path" in tasks[case]:
        os.truncate(tasks[case]["output_path"], 1)
    if FAULT == "same-output" and "seed" not in tasks[case] and "private_key" not in tasks[case]:
        reply = kept.setdefault(tasks[case]["operation"], reply)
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
            sizes[case], runs[case] = size_of(fields), 0
            costs[case] = int(fields.get("iterations", 0))
            tasks[case] = dict(fields)
        if FAULT == "has-threads":
            verb, reply = forward(verb, fields)
            return verb, reply | {"notes": b"threads"}
    elif verb == "step":
        return step(fields)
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
