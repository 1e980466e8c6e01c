"""Public-key operations, from `cryptography`."""

from __future__ import annotations

from functools import partial
from importlib import import_module
from typing import Any

from cipherbench_worker.algorithms import Algorithm, Bytes, Call
from cipherbench_worker.algorithms.key_scheme import Keys, KeyScheme, rejecting
from cipherbench_worker.protocol import Rejected, Task, Unsupported

FAMILIES = {
    **dict.fromkeys(("rsa-2048", "rsa-3072", "rsa-4096"), "rsa"),
    **dict.fromkeys(("p256", "p384", "secp256k1"), "ec"),
    **dict.fromkeys(("ml-kem-512", "ml-kem-768", "ml-kem-1024"), "mlkem"),
    **dict.fromkeys(("ml-dsa-44", "ml-dsa-65", "ml-dsa-87"), "mldsa"),
    "ed25519": "ed25519",
    "x25519": "x25519",
}
CURVES = {"p256": "SECP256R1", "p384": "SECP384R1", "secp256k1": "SECP256K1"}
SIGNS = ("sign", "verify")
ENCRYPTS = ("encrypt", "decrypt")
AGREES = ("derive", "exchange")
OPERATIONS = {
    ("rsa", "pkcs1-sha256"): SIGNS,
    ("rsa", "pss-sha256"): SIGNS,
    ("rsa", "oaep-sha256"): ENCRYPTS,
    ("rsa", "pkcs1-encrypt"): ENCRYPTS,
    ("ec", "ecdsa-sha256"): SIGNS,
    ("ec", "ecdsa-sha384"): SIGNS,
    ("ec", "ecdh"): AGREES,
    ("ec", "ecdh-aes-128-cbc"): ENCRYPTS,
    ("ed25519", ""): SIGNS,
    ("x25519", ""): AGREES,
    ("mlkem", ""): ("encapsulate", "decapsulate"),
    ("mldsa", ""): SIGNS,
}


def find(task: Task) -> Algorithm:
    family = FAMILIES.get(task.primitive, "")
    operations = OPERATIONS.get((family, task.mode))
    if not operations or task.operation not in (*operations, "keygen", "export"):
        raise task.unknown()
    hybrid = family == "ec" and task.operation in ENCRYPTS
    api = f"asymmetric.{family} {task.operation}"
    return _Scheme(task, family).algorithm(api, "hybrid" if hybrid else task.operation)


def _der_keys(task: Task, family: str, module: Any) -> Keys:
    from cryptography.hazmat.primitives import serialization as formats

    if family == "rsa":
        generate = partial(module.generate_private_key, 65537, int(task.primitive[4:]))
    elif family == "ec":
        generate = partial(module.generate_private_key, getattr(module, CURVES[task.primitive])())
    else:
        generate = getattr(module, f"{family.capitalize()}PrivateKey").generate
    der = formats.Encoding.DER
    pkcs8 = (der, formats.PrivateFormat.PKCS8, formats.NoEncryption())
    return Keys(
        generate,
        lambda: formats.load_der_private_key(task.private_key, None),
        formats.load_der_public_key,
        lambda key: {"private_key": key.private_bytes(*pkcs8)},
        lambda key: key.public_bytes(der, formats.PublicFormat.SubjectPublicKeyInfo),
    )


def _raw_keys(task: Task, private: Any, public: Any) -> Keys:
    def read_private() -> Any:
        if not task.seed:
            raise Unsupported("cryptography reads seeds, not expanded private keys")
        return private.from_seed_bytes(task.seed)

    return Keys(
        private.generate,
        read_private,
        public.from_public_bytes,
        lambda key: {"seed": key.private_bytes_raw()},
        lambda key: key.public_bytes_raw(),
    )


def _keys(task: Task, family: str) -> Keys:
    import cryptography

    name = task.primitive.replace("-", "").upper()
    try:
        module = import_module(f"cryptography.hazmat.primitives.asymmetric.{family}")
        if family in ("mlkem", "mldsa"):
            classes = getattr(module, f"{name}PrivateKey"), getattr(module, f"{name}PublicKey")
            return _raw_keys(task, *classes)
    except (ImportError, AttributeError):
        version = cryptography.__version__
        raise Unsupported(f"cryptography {version} has no {task.primitive}") from None
    return _der_keys(task, family, module)


def _arguments(family: str, mode: str) -> tuple[Any, ...]:
    """What the library's calls take beside the message or the peer's key."""
    if not mode:
        return ()
    from cryptography.hazmat.primitives.hashes import SHA256, SHA384

    if family == "ec":
        from cryptography.hazmat.primitives.asymmetric.ec import ECDH, ECDSA

        hashes = {"ecdsa-sha256": SHA256, "ecdsa-sha384": SHA384}
        return (ECDSA(hashes[mode]()) if mode in hashes else ECDH(),)
    from cryptography.hazmat.primitives.asymmetric.padding import MGF1, OAEP, PSS, PKCS1v15

    paddings: dict[str, tuple[Any, ...]] = {
        "pkcs1-sha256": (PKCS1v15(), SHA256()),
        "pss-sha256": (PSS(MGF1(SHA256()), 32), SHA256()),
        "oaep-sha256": (OAEP(MGF1(SHA256()), SHA256(), None),),
        "pkcs1-encrypt": (PKCS1v15(),),
    }
    return paddings[mode]


class _Scheme(KeyScheme):
    def __init__(self, task: Task, family: str) -> None:
        super().__init__(task, _keys(task, family))
        self._arguments = _arguments(family, task.mode)

    def sign(self) -> Call:
        key = self.keys.read_private()
        return lambda _, message: key.sign(message, *self._arguments)

    def verify(self) -> Call:
        from cryptography.exceptions import InvalidSignature

        key = self.keys.read_public(self.task.public_key)

        def call(_: int, message: Bytes) -> Bytes:
            try:
                key.verify(self.task.signature, message, *self._arguments)
            except InvalidSignature:
                raise Rejected("the signature does not match") from None
            return b"\x01"

        return call

    def encrypt(self) -> Call:
        key = self.keys.read_public(self.task.public_key)
        limit = key.key_size // 8 - (66 if self.task.mode == "oaep-sha256" else 11)
        if self.task.message_bytes > limit:
            raise Unsupported(f"this key and padding take at most {limit} bytes")
        return lambda _, message: key.encrypt(message, *self._arguments)

    def decrypt(self) -> Call:
        key = self.keys.read_private()
        return rejecting(lambda _, message: key.decrypt(message, *self._arguments))

    def derive(self) -> Call:
        key, peer = self.keys.read_private(), self.keys.read_public(self.task.peer_key)
        return lambda _, message: key.exchange(*self._arguments, peer)

    def exchange(self) -> Call:
        keys = self.keys
        peer = keys.read_public(self.task.peer_key)

        def call(_: int, message: Bytes) -> Any:
            key = keys.generate()
            self.extras = lambda: {"public_key": keys.encode_public(key.public_key())}
            return key.exchange(*self._arguments, peer)

        return call

    def hybrid(self) -> Call:
        from hashlib import sha256

        from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
        from cryptography.hazmat.primitives.padding import PKCS7

        derive, mode = self.derive(), modes.CBC(self.task.iv)

        def cipher() -> Any:
            return Cipher(algorithms.AES(sha256(derive(0, b"")).digest()[:16]), mode)

        def through(context: Any, data: Bytes) -> Any:
            return context.update(data) + context.finalize()

        def encrypt(_: int, message: Bytes) -> Any:
            return through(cipher().encryptor(), through(PKCS7(128).padder(), message))

        def decrypt(_: int, message: Bytes) -> Any:
            return through(PKCS7(128).unpadder(), through(cipher().decryptor(), message))

        return encrypt if self.task.operation == "encrypt" else rejecting(decrypt)

    def encapsulate(self) -> Call:
        key = self.keys.read_public(self.task.public_key)

        def call(_: int, message: Bytes) -> Any:
            secret, ciphertext = key.encapsulate()
            self.extras = lambda: {"secret": secret}
            return ciphertext

        return call

    def decapsulate(self) -> Call:
        key = self.keys.read_private()
        return rejecting(lambda _, message: key.decapsulate(message))
