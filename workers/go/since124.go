//go:build go1.24

// What came with Go 1.24: SHA-3, ML-KEM, PBKDF2, HKDF and the FIPS 140 mode.

// A module for Go 1.22 has X25519MLKEM768 switched off unless it asks.
//go:debug tlsmlkem=1

package main

import (
	"crypto/fips140"
	"crypto/hkdf"
	"crypto/mlkem"
	"crypto/pbkdf2"
	_ "crypto/sha3"
)

func init() {
	if fips140.Enabled() {
		providers = append(providers, "FIPS mode")
	}
	newerSchemes["ml-kem-768"] = kem(
		mlkem.GenerateKey768, mlkem.NewDecapsulationKey768, mlkem.NewEncapsulationKey768)
	newerSchemes["ml-kem-1024"] = kem(
		mlkem.GenerateKey1024, mlkem.NewDecapsulationKey1024, mlkem.NewEncapsulationKey1024)
	derivations["pbkdf2"] = derivation{"crypto/pbkdf2.Key", standardPBKDF2}
	derivations["hkdf"] = derivation{"crypto/hkdf.Key", standardHKDF}
}

func standardPBKDF2(t *task, c costs, password []byte) ([]byte, error) {
	newHash := derivationHashes[t.primitive]
	return pbkdf2.Key(newHash, string(password), t.salt, int(c.iterations), int(t.outputBytes))
}

func standardHKDF(t *task, _ costs, secret []byte) ([]byte, error) {
	return hkdf.Key(derivationHashes[t.primitive], secret, t.salt, string(t.info), int(t.outputBytes))
}

type encapsulationKey interface {
	Bytes() []byte
	Encapsulate() (secret, ciphertext []byte)
}

type decapsulationKey[E any] interface {
	Bytes() []byte
	EncapsulationKey() E
	Decapsulate(ciphertext []byte) ([]byte, error)
}

func kem[E encapsulationKey, D decapsulationKey[E]](
	generate func() (D, error),
	fromSeed func([]byte) (D, error),
	readPublic func([]byte) (E, error),
) func(*scheme) (string, operations) {
	return func(s *scheme) (string, operations) {
		keygen := func(uint32, []byte, []byte) ([]byte, error) {
			key, err := generate()
			s.extras = func() (fields, error) {
				return fields{"seed": key.Bytes(), "public_key": key.EncapsulationKey().Bytes()}, nil
			}
			return nil, err
		}
		export := func() (call, error) {
			key, err := fromSeed(s.seed)
			return func(uint32, []byte, []byte) ([]byte, error) {
				return key.EncapsulationKey().Bytes(), nil
			}, err
		}
		encapsulate := func() (call, error) {
			key, err := readPublic(s.publicKey)
			return func(uint32, []byte, []byte) ([]byte, error) {
				secret, ciphertext := key.Encapsulate()
				s.extras = func() (fields, error) { return fields{"secret": secret}, nil }
				return ciphertext, nil
			}, err
		}
		decapsulate := func() (call, error) {
			key, err := fromSeed(s.seed)
			return func(_ uint32, _, ciphertext []byte) ([]byte, error) {
				secret, err := key.Decapsulate(ciphertext)
				if err != nil {
					return nil, rejected(err)
				}
				return secret, nil
			}, err
		}
		return "crypto/mlkem", operations{
			"keygen":      func() (call, error) { return keygen, nil },
			"export":      export,
			"encapsulate": encapsulate,
			"decapsulate": decapsulate,
		}
	}
}
