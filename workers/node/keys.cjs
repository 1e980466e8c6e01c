// Makes, reads and encodes one primitive's keys.
"use strict";

const { Refusal } = require("./protocol.cjs");

/** @import { KeyObject, KeyPairKeyObjectResult } from "node:crypto" */
/** @import { Reply, Task } from "./protocol.cjs" */

const CURVES = new Map([
  ["p256", "prime256v1"],
  ["p384", "secp384r1"],
  ["secp256k1", "secp256k1"],
]);

/** Keys that the protocol sends raw, and Node reads as DER: their arcs under 2.16.840.1.101.3.4. */
const RAW_KEYS = new Map([
  ["ml-kem-512", "0401"],
  ["ml-kem-768", "0402"],
  ["ml-kem-1024", "0403"],
  ["ml-dsa-44", "0311"],
  ["ml-dsa-65", "0312"],
  ["ml-dsa-87", "0313"],
  ["slh-dsa-sha2-128s", "0314"],
  ["slh-dsa-sha2-128f", "0315"],
]);
const [INTEGER, BIT_STRING, OCTET_STRING, SEQUENCE, SEED] = [0x02, 0x03, 0x04, 0x30, 0x80];

class Keys {
  #crypto = require("node:crypto");
  #task;
  /** The DER algorithm identifier of a raw key. */
  #identifier;

  /** @param {Pick<Task, "primitive" | "seed" | "privateKey">} task */
  constructor(task) {
    this.#task = task;
    const arcs = RAW_KEYS.get(task.primitive);
    this.#identifier = arcs ? Buffer.from(`300b060960864801650304${arcs}`, "hex") : undefined;
    if (arcs && !("encapsulate" in this.#crypto)) {
      throw new Refusal("unsupported", "ML-KEM and ML-DSA need Node 24.7, and SLH-DSA 24.8");
    }
  }

  /** Whether a raw private key stands bare in PKCS#8, and not as a choice of seed or key. */
  get #hasOneForm() {
    return this.#task.primitive.startsWith("slh-dsa");
  }

  /** @returns {KeyPairKeyObjectResult} */
  generate() {
    const { generateKeyPairSync } = this.#crypto;
    const { primitive } = this.#task;
    const namedCurve = CURVES.get(primitive);
    if (namedCurve) return generateKeyPairSync("ec", { namedCurve });
    if (primitive.startsWith("rsa-")) {
      return generateKeyPairSync("rsa", { modulusLength: Number(primitive.slice(4)) });
    }
    // The rest have the same names in Node, and take no options.
    return generateKeyPairSync(/** @type {"ed25519"} */ (primitive));
  }

  readPrivate() {
    const { seed, privateKey } = this.#task;
    let key = privateKey;
    if (this.#identifier) {
      const choice = seed.length > 0 ? der(SEED, seed) : der(OCTET_STRING, privateKey);
      const inner = this.#hasOneForm ? privateKey : choice;
      key = der(SEQUENCE, der(INTEGER, Buffer.of(0)), this.#identifier, der(OCTET_STRING, inner));
    }
    return this.#crypto.createPrivateKey({ key, format: "der", type: "pkcs8" });
  }

  /** @param {Buffer} key */
  readPublic(key) {
    if (this.#identifier) key = der(SEQUENCE, this.#identifier, der(BIT_STRING, Buffer.of(0), key));
    return this.#crypto.createPublicKey({ key, format: "der", type: "spki" });
  }

  /** @param {KeyObject} key */
  encodePublic(key) {
    const spki = key.export({ format: "der", type: "spki" });
    return this.#identifier ? contents(contents(spki, 0), 1).subarray(1) : spki;
  }

  /**
   * @param {KeyPairKeyObjectResult} pair
   * @returns {Reply}
   */
  encodePair({ privateKey, publicKey }) {
    const reply = { public_key: this.encodePublic(publicKey) };
    const pkcs8 = privateKey.export({ format: "der", type: "pkcs8" });
    if (!this.#identifier) return { ...reply, private_key: pkcs8 };
    const choice = contents(contents(pkcs8, 0), 2);
    if (this.#hasOneForm) return { ...reply, private_key: choice };
    // Node stores the seed, or a sequence of the seed and the expanded key.
    const value = contents(choice, 0);
    return { ...reply, seed: choice[0] === SEQUENCE ? contents(value, 0) : value };
  }
}

/**
 * Encodes a DER element of less than 64 KiB.
 * @param {number} tag
 * @param {Buffer[]} parts
 */
function der(tag, ...parts) {
  const body = Buffer.concat(parts);
  const size = body.length;
  const length = size > 0xff ? [0x82, size >> 8, size & 0xff] : size > 0x7f ? [0x81, size] : [size];
  return Buffer.concat([Buffer.of(tag, ...length), body]);
}

/**
 * Returns the contents of the element at this index in a row of DER elements.
 * @param {Buffer} elements
 * @param {number} index
 * @returns {Buffer}
 */
function contents(elements, index) {
  const lengthBytes = elements[1] > 0x7f ? elements[1] & 0x7f : 0;
  const start = 2 + lengthBytes;
  const end = start + (lengthBytes ? elements.readUIntBE(2, lengthBytes) : elements[1]);
  return index === 0 ? elements.subarray(start, end) : contents(elements.subarray(end), index - 1);
}

module.exports = { Keys };
