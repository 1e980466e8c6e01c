// MACs other than HMAC.

package main

import (
	"errors"
	"hash"
	"io"
)

// A summer is a hash that cannot be reset.
type summer interface {
	io.Writer
	Sum(out []byte) []byte
}

// These are empty in a worker that was built without the whole of x/crypto.
var (
	keyedHashes = map[string]func(key []byte) (hash.Hash, error){}
	newPoly1305 func(key *[32]byte) summer
)

func findMAC(t *task) (algorithm, error) {
	switch {
	case t.primitive == "aes" && t.mode == "gmac":
		return algorithm{api: "cipher.AEAD.Seal", setUp: func() (call, error) { return gmac(t) }}, nil
	case t.primitive == "poly1305" && t.mode == "" && newPoly1305 != nil:
		setUp := func() (pieces, error) {
			if len(t.key) != 32 {
				return nil, errors.New("Poly1305 has keys of 32 bytes")
			}
			return &oneTimeMAC{key: (*[32]byte)(t.key)}, nil
		}
		return piecewise(algorithm{api: "x/crypto poly1305.New Sum", notes: "rekeys", setUpPieces: setUp}), nil
	case t.mode == "keyed" && keyedHashes[t.primitive] != nil:
		return keyedHash(t), nil
	}
	return algorithm{}, t.unknown()
}

func keyedHash(t *task) algorithm {
	newHash := keyedHashes[t.primitive]
	setUp := func() (pieces, error) {
		state, err := newHash(t.key)
		return &digest{Hash: state}, err
	}
	return piecewise(algorithm{api: "x/crypto hash.Hash.Sum", setUpPieces: setUp})
}

func gmac(t *task) (call, error) {
	aead, err := newGCM(t)
	return func(_ uint32, out, message []byte) ([]byte, error) {
		return aead.Seal(out, t.iv, nil, message), nil
	}, err
}

type oneTimeMAC struct {
	key   *[32]byte
	state summer
}

func (m *oneTimeMAC) start() { m.state = newPoly1305(m.key) }

func (m *oneTimeMAC) update(out, piece []byte) []byte {
	m.state.Write(piece)
	return out
}

func (m *oneTimeMAC) end(out []byte) ([]byte, error) { return m.state.Sum(out), nil }
