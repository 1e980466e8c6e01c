//go:build xcrypto_module

// What only the whole of golang.org/x/crypto has. The coordinator takes it from the user's module
// cache.

package main

import (
	"bytes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"math"
	"runtime/debug"

	"golang.org/x/crypto/argon2"
	"golang.org/x/crypto/bcrypt"
	"golang.org/x/crypto/blake2b"
	"golang.org/x/crypto/blake2s"
	"golang.org/x/crypto/blowfish"
	"golang.org/x/crypto/cast5"
	"golang.org/x/crypto/hkdf"
	"golang.org/x/crypto/pbkdf2"
	"golang.org/x/crypto/poly1305"
	"golang.org/x/crypto/scrypt"
	"golang.org/x/crypto/twofish"
)

func init() {
	xCryptoVersion = moduleVersion
	derivations["argon2id"] = derivation{"x/crypto argon2.IDKey", argon2id}
	derivations["scrypt"] = derivation{"x/crypto scrypt.Key", scryptKey}
	derivations["bcrypt"] = derivation{"x/crypto bcrypt.GenerateFromPassword", bcryptHash}
	if _, isStandard := derivations["pbkdf2"]; !isStandard {
		derivations["pbkdf2"] = derivation{"x/crypto pbkdf2.Key", pbkdf2Key}
		derivations["hkdf"] = derivation{"x/crypto hkdf.New", hkdfKey}
	}

	blockCiphers["bf"] = asBlock(blowfish.NewCipher)
	blockCiphers["cast5"] = asBlock(cast5.NewCipher)
	blockCiphers["twofish"] = asBlock(twofish.NewCipher)

	keyedHashes["blake2b-512"] = blake2b.New512
	keyedHashes["blake2s-256"] = blake2s.New256
	newPoly1305 = func(key *[32]byte) summer { return poly1305.New(key) }
}

func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range info.Deps {
			if module.Path == "golang.org/x/crypto" {
				return module.Version
			}
		}
	}
	return ""
}

func asBlock[B cipher.Block](newCipher func([]byte) (B, error)) func([]byte) (cipher.Block, error) {
	return func(key []byte) (cipher.Block, error) { return newCipher(key) }
}

func argon2id(t *task, c costs, password []byte) ([]byte, error) {
	if t.costs.lanes > math.MaxUint8 || max(t.costs.iterations, t.costs.memoryKiB) > math.MaxUint32 {
		return nil, errors.New("argon2.IDKey counts lanes in 8 bits, and memory and passes in 32")
	}
	passes, memory, length := uint32(c.iterations), uint32(c.memoryKiB), uint32(t.outputBytes)
	return argon2.IDKey(password, t.salt, passes, memory, uint8(c.lanes), length), nil
}

func scryptKey(t *task, c costs, password []byte) ([]byte, error) {
	return scrypt.Key(password, t.salt, int(c.n), int(c.r), int(c.p), int(t.outputBytes))
}

var bcryptBase64 = base64.NewEncoding(
	"./ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789",
).WithPadding(base64.NoPadding)

func bcryptHash(t *task, c costs, password []byte) ([]byte, error) {
	// No call takes a salt. This one draws it from rand.Reader.
	defer func(usual io.Reader) { rand.Reader = usual }(rand.Reader)
	rand.Reader = bytes.NewReader(t.salt)
	encoded, err := bcrypt.GenerateFromPassword(password, int(c.cost))
	if err != nil {
		return nil, err
	}
	return bcryptBase64.AppendDecode(nil, encoded[len(encoded)-31:])
}

func pbkdf2Key(t *task, c costs, password []byte) ([]byte, error) {
	newHash := derivationHashes[t.primitive]
	return pbkdf2.Key(password, t.salt, int(c.iterations), int(t.outputBytes), newHash), nil
}

func hkdfKey(t *task, _ costs, secret []byte) ([]byte, error) {
	key := make([]byte, t.outputBytes)
	_, err := io.ReadFull(hkdf.New(derivationHashes[t.primitive], secret, t.salt, t.info), key)
	return key, err
}
