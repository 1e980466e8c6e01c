"""Public-key operations, from PyCryptodome."""

from __future__ import annotations

from typing import Any, Callable

from cipherbench_worker.algorithms import Algorithm, Bytes, Call
from cipherbench_worker.algorithms.key_scheme import KeyScheme, rejecting
from cipherbench_worker.protocol import Rejected, Task, Unsupported
from cipherbench_worker.pycryptodome.keys import RAW_KEYS, keys_for
from cipherbench_worker.pycryptodome.loader import load, unknown

RSA = ("rsa-2048", "rsa-3072", "rsa-4096")
WEIERSTRASS = ("p256", "p384", "secp256k1")
SIGNS, ENCRYPTS, AGREES = ("sign", "verify"), ("encrypt", "decrypt"), ("derive", "exchange")
# The module of each scheme, and its operations.
SCHEMES = {
    **{(rsa, "pkcs1-sha256"): ("Signature.pkcs1_15", SIGNS) for rsa in RSA},
    **{(rsa, "pss-sha256"): ("Signature.pss", SIGNS) for rsa in RSA},
    **{(rsa, "oaep-sha256"): ("Cipher.PKCS1_OAEP", ENCRYPTS) for rsa in RSA},
    **{(rsa, "pkcs1-encrypt"): ("Cipher.PKCS1_v1_5", ENCRYPTS) for rsa in RSA},
    **{(curve, "ecdh"): ("Protocol.DH", AGREES) for curve in WEIERSTRASS},
    **{(curve, "ecdh-aes-128-cbc"): ("Protocol.DH", ENCRYPTS) for curve in WEIERSTRASS},
    **{(raw, ""): (f"Signature.{name.lower()}", SIGNS) for raw, (name, _) in RAW_KEYS.items()},
    ("p256", "ecdsa-sha256"): ("Signature.DSS", SIGNS),
    ("p384", "ecdsa-sha384"): ("Signature.DSS", SIGNS),
    ("ed25519", ""): ("Signature.eddsa", SIGNS),
    ("x25519", ""): ("Protocol.DH", AGREES),
}


def find(task: Task) -> Algorithm:
    name, operations = SCHEMES.get((task.primitive, task.mode), ("", None))
    if not operations or task.operation not in (*operations, "keygen", "export"):
        raise unknown(task)
    is_hybrid = task.mode == "ecdh-aes-128-cbc" and task.operation in ENCRYPTS
    api = f"Crypto.{name if task.operation in operations else 'PublicKey'} {task.operation}"
    return _Scheme(task, load(name)).algorithm(api, "hybrid" if is_hybrid else task.operation)


class _Scheme(KeyScheme):
    def __init__(self, task: Task, module: Any) -> None:
        super().__init__(task, keys_for(task))
        self._module = module

    def _signer(self, key: Any) -> tuple[Any, Callable[[Bytes], Any]]:
        """Returns the library's object, and what turns a message into that which it takes."""
        task, new = self.task, self._module.new
        if not task.mode:
            return new(key, "rfc8032") if task.primitive == "ed25519" else new(key), bytes
        digest = load(f"Hash.{task.mode.partition('-')[2].upper()}", "new")
        # PSS's salt is as long as the digest unless given.
        return new(key) if task.primitive in RSA else new(key, "fips-186-3", "der"), digest

    def sign(self) -> Call:
        signer, prepare = self._signer(self.keys.read_private())
        return lambda _, message: signer.sign(prepare(message))

    def verify(self) -> Call:
        verifier, prepare = self._signer(self.keys.read_public(self.task.public_key))

        def call(_: int, message: Bytes) -> Bytes:
            verifier.verify(prepare(message), self.task.signature)
            return b"\x01"

        return rejecting(call)

    def _rsa_cipher(self, key: Any) -> Any:
        is_oaep = self.task.mode == "oaep-sha256"
        return self._module.new(key, load("Hash.SHA256")) if is_oaep else self._module.new(key)

    def encrypt(self) -> Call:
        key = self.keys.read_public(self.task.public_key)
        limit = key.size_in_bytes() - (66 if self.task.mode == "oaep-sha256" else 11)
        if self.task.message_bytes > limit:
            raise Unsupported(f"this key and padding take at most {limit} bytes")
        cipher = self._rsa_cipher(key)
        return lambda _, message: cipher.encrypt(message)

    def decrypt(self) -> Call:
        cipher = self._rsa_cipher(self.keys.read_private())
        if self.task.mode == "oaep-sha256":
            return rejecting(lambda _, message: cipher.decrypt(message))

        def call(_: int, message: Bytes) -> Any:
            # It returns its second argument where the padding is bad.
            plaintext = cipher.decrypt(message, None)
            if plaintext is None:
                raise Rejected("the padding is bad")
            return plaintext

        return rejecting(call)

    def derive(self) -> Call:
        agree = self._module.key_agreement
        key, peer = self.keys.read_private(), self.keys.read_public(self.task.peer_key)
        return lambda _, message: agree(static_priv=key, static_pub=peer, kdf=bytes)

    def exchange(self) -> Call:
        agree, keys = self._module.key_agreement, self.keys
        peer = keys.read_public(self.task.peer_key)

        def call(_: int, message: Bytes) -> Any:
            key = keys.generate()
            # The library works the public key out only when it is asked for.
            public = key.public_key()
            self.extras = lambda: {"public_key": keys.encode_public(public)}
            return agree(eph_priv=key, static_pub=peer, kdf=bytes)

        return call

    def hybrid(self) -> Call:
        aes, sha256, padding = load("Cipher.AES"), load("Hash.SHA256"), load("Util.Padding")
        derive = self.derive()

        def cipher() -> Any:
            return aes.new(sha256.new(derive(0, b"")).digest()[:16], aes.MODE_CBC, self.task.iv)

        if self.task.operation == "encrypt":
            return lambda _, message: cipher().encrypt(padding.pad(message, 16))
        return rejecting(lambda _, message: padding.unpad(cipher().decrypt(message), 16))
