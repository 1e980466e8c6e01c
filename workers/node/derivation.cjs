// Password hashes and key derivation.
"use strict";

const { Refusal } = require("./protocol.cjs");

/** @import { Costs, Task } from "./protocol.cjs" */
/** @import { Algorithm } from "./scopes.cjs" */

/** @typedef {(password: Buffer, costs: Costs) => Buffer} Derive */

/**
 * @param {Task} task
 * @returns {Algorithm | undefined}
 */
function find(task) {
  const [api, derive] = (task.derivesKey && choose(task)) || [];
  if (!api || !derive) return undefined;
  if (task.aad.length > 0) throw new Refusal("unsupported", `${api} is given no associated data`);
  const { costs } = task;
  // These take no time. A FIPS provider wants 1000 iterations of PBKDF2.
  const iterations = costs.memoryKib ? 1 : Math.min(costs.iterations, 1000);
  const least = { ...costs, memoryKib: 8 * costs.lanes, iterations, n: 2, p: 1 };
  return {
    api: `crypto.${api}`,
    notes: costs.lanes > 1 ? "allocates,threads" : "allocates",
    probe: () => derive(task.input, least),
    setUp: () => (_, password) => [derive(password, costs)],
  };
}

/**
 * @param {Task} task
 * @returns {[string, Derive] | undefined}
 */
function choose({ primitive, mode, salt, info, outputBytes }) {
  const crypto = require("node:crypto");
  switch (["sha256", "sha512"].includes(primitive) ? mode : primitive + mode) {
    case "pbkdf2":
      return [
        "pbkdf2Sync",
        (password, { iterations }) =>
          crypto.pbkdf2Sync(password, salt, iterations, outputBytes, primitive),
      ];
    case "hkdf":
      return [
        "hkdfSync",
        (key) => Buffer.from(crypto.hkdfSync(primitive, key, salt, info, outputBytes)),
      ];
    case "scrypt":
      return [
        "scryptSync",
        // `maxmem` is what OpenSSL counts against the cap, which is 32 MiB unless given.
        (password, { n, r, p }) =>
          crypto.scryptSync(password, salt, outputBytes, {
            N: n,
            r,
            p,
            maxmem: 128 * r * (n + p + 2),
          }),
      ];
    case "argon2id":
      if (!crypto.argon2Sync) throw new Refusal("unsupported", "Argon2 needs Node 24.7 or later");
      return [
        "argon2Sync",
        (message, { memoryKib, iterations, lanes }) =>
          crypto.argon2Sync("argon2id", {
            message,
            nonce: salt,
            memory: memoryKib,
            passes: iterations,
            parallelism: lanes,
            tagLength: outputBytes,
          }),
      ];
  }
  return undefined;
}

module.exports = { find };
