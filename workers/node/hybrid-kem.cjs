// X25519MLKEM768, put together from Node's two halves as TLS does it.
"use strict";

const { Keys } = require("./keys.cjs");
const { checked } = require("./protocol.cjs");

/** @import { KeyObject } from "node:crypto" */
/** @import { Task } from "./protocol.cjs" */
/** @import { Algorithm, Call } from "./scopes.cjs" */

/** X25519's part is the last 32 bytes of each key, ciphertext and secret. */
const CUT = -32;
const X25519_PKCS8_HEADER = Buffer.from("302e020100300506032b656e04220420", "hex");
const OPERATIONS = ["keygen", "export", "encapsulate", "decapsulate"];

/**
 * @param {Task} task
 * @returns {Algorithm | undefined}
 */
function find(task) {
  const isHybrid = task.primitive === "x25519-ml-kem-768" && !task.mode;
  return isHybrid && OPERATIONS.includes(task.operation) ? new HybridKem(task) : undefined;
}

/**
 * JWK holds the raw key, and takes a fraction of DER's time.
 * @param {KeyObject} key
 * @param {"x" | "d"} part the public or the private one
 */
function rawX25519(key, part) {
  return Buffer.from(key.export({ format: "jwk" })[part] ?? "", "base64url");
}

/** @implements {Algorithm} */
class HybridKem {
  notes = "allocates";
  /** @type {Algorithm["extras"]} */
  extras;
  #crypto = require("node:crypto");
  #task;
  #kem;

  /** @param {Task} task */
  constructor(task) {
    this.api = `crypto ml-kem-768 and x25519 ${task.operation}`;
    this.#task = task;
    const [seed, privateKey] = [task.seed.subarray(0, CUT), task.privateKey.subarray(0, CUT)];
    this.#kem = new Keys({ primitive: "ml-kem-768", seed, privateKey });
    this.setUp = this.probe = this[/** @type {"keygen"} */ (task.operation)].bind(this);
  }

  #readPrivate() {
    const { seed, privateKey } = this.#task;
    const raw = (seed.length > 0 ? seed : privateKey).subarray(CUT);
    const key = Buffer.concat([X25519_PKCS8_HEADER, raw]);
    return [
      this.#kem.readPrivate(),
      this.#crypto.createPrivateKey({ key, format: "der", type: "pkcs8" }),
    ];
  }

  /** @param {Buffer} both */
  #readPeer(both) {
    const key = { kty: "OKP", crv: "X25519", x: both.subarray(CUT).toString("base64url") };
    return this.#crypto.createPublicKey({ key, format: "jwk" });
  }

  /** @returns {Call} */
  keygen() {
    return () => {
      const [kem, curve] = [this.#kem.generate(), this.#crypto.generateKeyPairSync("x25519")];
      this.extras = () => {
        const first = /** @type {Record<string, Buffer>} */ (this.#kem.encodePair(kem));
        return {
          public_key: Buffer.concat([first.public_key, rawX25519(curve.publicKey, "x")]),
          seed: Buffer.concat([first.seed, rawX25519(curve.privateKey, "d")]),
        };
      };
      return [];
    };
  }

  /** @returns {Call} */
  export() {
    const [kem, curve] = this.#readPrivate();
    const { createPublicKey } = this.#crypto;
    return () => [
      this.#kem.encodePublic(createPublicKey(kem)),
      rawX25519(createPublicKey(curve), "x"),
    ];
  }

  /** @returns {Call} */
  encapsulate() {
    const both = this.#task.publicKey;
    const [kem, peer] = [this.#kem.readPublic(both.subarray(0, CUT)), this.#readPeer(both)];
    return () => {
      const { sharedKey, ciphertext } = this.#crypto.encapsulate(kem);
      const { privateKey, publicKey } = this.#crypto.generateKeyPairSync("x25519");
      const agreed = this.#crypto.diffieHellman({ privateKey, publicKey: peer });
      this.extras = () => ({ secret: Buffer.concat([sharedKey, agreed]) });
      return [ciphertext, rawX25519(publicKey, "x")];
    };
  }

  /** @returns {Call} */
  decapsulate() {
    const [kem, privateKey] = this.#readPrivate();
    return (_, message) => [
      checked(() => this.#crypto.decapsulate(kem, message.subarray(0, CUT))),
      checked(() => this.#crypto.diffieHellman({ privateKey, publicKey: this.#readPeer(message) })),
    ];
  }
}

module.exports = { find };
