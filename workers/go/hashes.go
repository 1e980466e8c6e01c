// Hashes and HMAC.

package main

import (
	"crypto"
	"crypto/hmac"
	_ "crypto/md5"
	_ "crypto/sha1"
	_ "crypto/sha256"
	_ "crypto/sha512"
	"hash"
)

// hashNamed looks among the hashes that the imported packages have registered.
func hashNamed(name string) func() hash.Hash {
	for id := crypto.MD4; id <= crypto.BLAKE2b_512; id++ {
		if id.Available() && id.String() == name {
			return id.New
		}
	}
	return nil
}

func findHash(t *task) (algorithm, error) {
	if keyedHashes[t.primitive] != nil && t.mode == "" {
		return keyedHash(t), nil
	}
	plain := hashNamed(t.nativeName)
	if plain == nil {
		return algorithm{}, t.unknown()
	}
	api, newHash := "hash.Hash.Sum", plain
	if t.mode == "hmac" {
		api, newHash = "hmac.New Sum", func() hash.Hash { return hmac.New(plain, t.key) }
	}
	setUp := func() (pieces, error) { return &digest{Hash: newHash()}, nil }
	return piecewise(algorithm{api: api, setUpPieces: setUp}), nil
}

type digest struct {
	hash.Hash
	used bool
}

func (d *digest) start() {
	// The first Reset of an HMAC stores its keyed states, which one message has no use for.
	if d.used {
		d.Reset()
	}
	d.used = true
}

func (d *digest) update(out, piece []byte) []byte {
	d.Write(piece)
	return out
}

func (d *digest) end(out []byte) ([]byte, error) { return d.Sum(out), nil }
