//go:build go1.24

// X25519MLKEM768, put together from its two halves as crypto/tls does it.

package main

import (
	"crypto/ecdh"
	"crypto/mlkem"
	"crypto/rand"
	"errors"
	"slices"
)

func init() {
	newerSchemes["x25519-ml-kem-768"] = func(s *scheme) (string, operations) {
		h := hybridKEM{s}
		return "crypto/mlkem and crypto/ecdh", operations{
			"keygen":      h.keygen,
			"export":      h.export,
			"encapsulate": h.encapsulate,
			"decapsulate": h.decapsulate,
		}
	}
}

type hybridKEM struct{ *scheme }

// halves splits a key or a ciphertext, whose last 32 bytes are X25519's.
func halves(both []byte) (kem, curve []byte) {
	cut := max(len(both)-32, 0)
	return both[:cut], both[cut:]
}

func (h hybridKEM) readPrivate() (*mlkem.DecapsulationKey768, *ecdh.PrivateKey, error) {
	seed, scalar := halves(h.seed)
	kem, kemErr := mlkem.NewDecapsulationKey768(seed)
	curve, curveErr := ecdh.X25519().NewPrivateKey(scalar)
	return kem, curve, errors.Join(kemErr, curveErr)
}

func hybridPublicKey(kem *mlkem.DecapsulationKey768, curve *ecdh.PrivateKey) []byte {
	return slices.Concat(kem.EncapsulationKey().Bytes(), curve.PublicKey().Bytes())
}

func (h hybridKEM) keygen() (call, error) {
	return func(uint32, []byte, []byte) ([]byte, error) {
		kem, kemErr := mlkem.GenerateKey768()
		curve, curveErr := ecdh.X25519().GenerateKey(rand.Reader)
		h.extras = func() (fields, error) {
			seed := slices.Concat(kem.Bytes(), curve.Bytes())
			return fields{"seed": seed, "public_key": hybridPublicKey(kem, curve)}, nil
		}
		return nil, errors.Join(kemErr, curveErr)
	}, nil
}

func (h hybridKEM) export() (call, error) {
	kem, curve, err := h.readPrivate()
	return func(uint32, []byte, []byte) ([]byte, error) {
		return hybridPublicKey(kem, curve), nil
	}, err
}

func (h hybridKEM) encapsulate() (call, error) {
	first, second := halves(h.publicKey)
	kem, kemErr := mlkem.NewEncapsulationKey768(first)
	peer, peerErr := ecdh.X25519().NewPublicKey(second)
	return func(uint32, []byte, []byte) ([]byte, error) {
		own, err := ecdh.X25519().GenerateKey(rand.Reader)
		if err != nil {
			return nil, err
		}
		agreed, err := own.ECDH(peer)
		secret, ciphertext := kem.Encapsulate()
		h.extras = func() (fields, error) { return fields{"secret": slices.Concat(secret, agreed)}, nil }
		return append(ciphertext, own.PublicKey().Bytes()...), err
	}, errors.Join(kemErr, peerErr)
}

func (h hybridKEM) decapsulate() (call, error) {
	kem, own, err := h.readPrivate()
	return func(_ uint32, _, message []byte) ([]byte, error) {
		ciphertext, share := halves(message)
		peer, err := ecdh.X25519().NewPublicKey(share)
		if err != nil {
			return nil, rejected(err)
		}
		secret, kemErr := kem.Decapsulate(ciphertext)
		agreed, curveErr := own.ECDH(peer)
		if err := errors.Join(kemErr, curveErr); err != nil {
			return nil, rejected(err)
		}
		return append(secret, agreed...), nil
	}, err
}
