// Public-key operations. Each has a method that parses its keys and returns the call.
"use strict";

const { Keys } = require("./keys.cjs");
const { Refusal, checked } = require("./protocol.cjs");

/** @import { Task } from "./protocol.cjs" */
/** @import { Algorithm, Call } from "./scopes.cjs" */

/** The library call behind each operation. */
const SIGNS = { sign: "sign", verify: "verify" };
const ENCRYPTS = { encrypt: "publicEncrypt", decrypt: "privateDecrypt" };
const AGREES = { derive: "diffieHellman", exchange: "diffieHellman" };
const KEY_OPERATIONS = { keygen: "generateKeyPairSync", export: "createPublicKey" };

/** @type {[RegExp, Record<string, string>][]} */
const SCHEMES = [
  [/^rsa-(2048|3072|4096) (pkcs1|pss)-sha256$/, SIGNS],
  [/^rsa-(2048|3072|4096) (oaep-sha256|pkcs1-encrypt)$/, ENCRYPTS],
  [/^(p256|p384|secp256k1) ecdsa-sha(256|384)$/, SIGNS],
  [/^((p256|p384|secp256k1) ecdh|x25519)$/, AGREES],
  [/^(p256|p384|secp256k1) ecdh-aes-128-cbc$/, { encrypt: AGREES.derive, decrypt: AGREES.derive }],
  [/^(ed25519|ml-dsa-(44|65|87)|slh-dsa-sha2-128[sf])$/, SIGNS],
  [/^ml-kem-(512|768|1024)$/, { encapsulate: "encapsulate", decapsulate: "decapsulate" }],
];

/**
 * @param {Task} task
 * @returns {Algorithm | undefined}
 */
function find(task) {
  const name = `${task.primitive} ${task.mode}`.trim();
  const [, operations] = SCHEMES.find(([pattern]) => pattern.test(name)) ?? [];
  const api = new Map(Object.entries({ ...operations, ...KEY_OPERATIONS })).get(task.operation);
  return operations && api ? new Scheme(task, `crypto.${api}`) : undefined;
}

/** @implements {Algorithm} */
class Scheme {
  notes = "allocates";
  /** @type {Algorithm["extras"]} */
  extras;
  #crypto = require("node:crypto");
  #task;
  #keys;

  /**
   * @param {Task} task
   * @param {string} api
   */
  constructor(task, api) {
    this.api = api;
    this.#task = task;
    this.#keys = new Keys(task);
    const hybrid = task.mode === "ecdh-aes-128-cbc" && task.operation in ENCRYPTS;
    const method = /** @type {"sign"} */ (hybrid ? "hybrid" : task.operation);
    this.setUp = this[method].bind(this);
  }

  probe() {
    const { operation, mode } = this.#task;
    const call = this.setUp();
    // Node refuses this padding where its OpenSSL is open to the Marvin attack.
    if (operation === "decrypt" && mode === "pkcs1-encrypt") {
      const key = this.#rsaOptions(this.#keys.readPrivate());
      this.#crypto.privateDecrypt(key, this.#crypto.publicEncrypt(key, Buffer.of(1)));
    }
    return call;
  }

  /** @returns {Call} */
  keygen() {
    return () => {
      const pair = this.#keys.generate();
      this.extras = () => this.#keys.encodePair(pair);
      return [];
    };
  }

  /** @returns {Call} */
  export() {
    const key = this.#keys.readPrivate();
    return () => [this.#keys.encodePublic(this.#crypto.createPublicKey(key))];
  }

  /** @param {import("node:crypto").KeyObject} key */
  #signatureOptions(key) {
    const { mode } = this.#task;
    const padding = this.#crypto.constants.RSA_PKCS1_PSS_PADDING;
    return {
      hash: mode.split("-")[1] ?? null,
      options: mode === "pss-sha256" ? { key, padding, saltLength: 32 } : key,
    };
  }

  /** @returns {Call} */
  sign() {
    const { hash, options } = this.#signatureOptions(this.#keys.readPrivate());
    return (_, message) => [this.#crypto.sign(hash, message, options)];
  }

  /** @returns {Call} */
  verify() {
    const { hash, options } = this.#signatureOptions(this.#keys.readPublic(this.#task.publicKey));
    return (_, message) => {
      if (this.#crypto.verify(hash, message, options, this.#task.signature)) return [Buffer.of(1)];
      throw new Refusal("rejected", "the signature does not match");
    };
  }

  /** @param {import("node:crypto").KeyObject} key */
  #rsaOptions(key) {
    const { RSA_PKCS1_OAEP_PADDING, RSA_PKCS1_PADDING } = this.#crypto.constants;
    return this.#task.mode === "oaep-sha256"
      ? { key, padding: RSA_PKCS1_OAEP_PADDING, oaepHash: "sha256" }
      : { key, padding: RSA_PKCS1_PADDING };
  }

  /** @returns {Call} */
  encrypt() {
    const { publicKey, primitive, mode, messageBytes } = this.#task;
    const limit = Number(primitive.slice(4)) / 8 - (mode === "oaep-sha256" ? 66 : 11);
    if (messageBytes > limit) {
      throw new Refusal("unsupported", `this key and padding take at most ${limit} bytes`);
    }
    const options = this.#rsaOptions(this.#keys.readPublic(publicKey));
    return (_, message) => [this.#crypto.publicEncrypt(options, message)];
  }

  /** @returns {Call} */
  decrypt() {
    const options = this.#rsaOptions(this.#keys.readPrivate());
    return (_, message) => [checked(() => this.#crypto.privateDecrypt(options, message))];
  }

  /** @returns {Call} */
  derive() {
    const privateKey = this.#keys.readPrivate();
    const publicKey = this.#keys.readPublic(this.#task.peerKey);
    return () => [this.#crypto.diffieHellman({ privateKey, publicKey })];
  }

  /** @returns {Call} */
  exchange() {
    const peer = this.#keys.readPublic(this.#task.peerKey);
    return () => {
      const { privateKey, publicKey } = this.#keys.generate();
      this.extras = () => ({ public_key: this.#keys.encodePublic(publicKey) });
      return [this.#crypto.diffieHellman({ privateKey, publicKey: peer })];
    };
  }

  /** @returns {Call} */
  hybrid() {
    const { createHash, createCipheriv, createDecipheriv } = this.#crypto;
    const encrypts = this.#task.operation === "encrypt";
    const derive = this.derive();
    return (number, message) => {
      const [secret] = derive(number, message);
      const key = createHash("sha256").update(secret).digest().subarray(0, 16);
      const state = encrypts
        ? createCipheriv("aes-128-cbc", key, this.#task.iv)
        : createDecipheriv("aes-128-cbc", key, this.#task.iv);
      return [state.update(message), encrypts ? state.final() : checked(() => state.final())];
    };
  }

  /** @returns {Call} */
  encapsulate() {
    const key = this.#keys.readPublic(this.#task.publicKey);
    return () => {
      const { sharedKey, ciphertext } = this.#crypto.encapsulate(key);
      this.extras = () => ({ secret: sharedKey });
      return [ciphertext];
    };
  }

  /** @returns {Call} */
  decapsulate() {
    const key = this.#keys.readPrivate();
    return (_, message) => [checked(() => this.#crypto.decapsulate(key, message))];
  }
}

module.exports = { find };
