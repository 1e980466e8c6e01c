// A server that runs one hash at a time on each core, as advised, and queues the other logins.
// Usage: ALGORITHM COSTS ARRIVALS, with the costs and the arrivals (in seconds) joined by commas.
// Prints the CPU seconds of one hash, and then the seconds that each login took.
"use strict";

const crypto = require("node:crypto");
const os = require("node:os");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");

const WARMUP_MS = 1000;

process.env.UV_THREADPOOL_SIZE = String(os.availableParallelism());

const algorithm = process.argv[2];
const [costs, arrivals] = process.argv.slice(3).map((list) => list.split(",").map(Number));

/** @returns {Promise<unknown>} */
function hash() {
  const salt = crypto.randomBytes(16);
  if (algorithm === "argon2id") {
    const [memory, passes, parallelism] = costs;
    const options = { message: "hunter2", nonce: salt, memory, passes, parallelism, tagLength: 32 };
    return promisify(crypto.argon2)("argon2id", options);
  }
  if (algorithm === "scrypt") {
    const [N, r, p] = costs;
    return new Promise((resolve, reject) => {
      const options = { N, r, p, maxmem: 2 ** 32 };
      crypto.scrypt("hunter2", salt, 32, options, (error, key) =>
        error ? reject(error) : resolve(key),
      );
    });
  }
  const digest = algorithm.replace("pbkdf2-hmac-", "");
  return promisify(crypto.pbkdf2)("hunter2", salt, costs[0], 32, digest);
}

async function serve() {
  for (const end = performance.now() + WARMUP_MS; performance.now() < end; ) await hash();
  const [start, before] = [performance.now(), process.cpuUsage()];
  const logins = arrivals.map(async (arrival) => {
    await sleep(1000 * arrival);
    await hash();
    return (performance.now() - start) / 1000 - arrival;
  });
  const seconds = await Promise.all(logins);
  const { user, system } = process.cpuUsage(before);
  console.log([(user + system) / 1e6 / arrivals.length, ...seconds].join("\n"));
}

void serve();
