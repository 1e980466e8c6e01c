// Password hashes and key derivation.

package main

import (
	"crypto/sha256"
	"crypto/sha512"
	"hash"
)

type costs struct{ memoryKiB, iterations, lanes, n, r, p, cost int64 }

// least returns costs that take no time, to learn whether the library takes the rest.
func (c costs) least() costs {
	return costs{8 * c.lanes, 1, c.lanes, 2, c.r, 1, 4}
}

func (c costs) memoryBytes() int64 { return c.memoryKiB<<10 + 128*c.r*(c.n+c.p) }

type derivation struct {
	api    string
	derive func(t *task, c costs, secret []byte) ([]byte, error)
}

// derivations holds those of this build, by mode, or by primitive where there is none.
var derivations = map[string]derivation{}

var derivationHashes = map[string]func() hash.Hash{"sha256": sha256.New, "sha512": sha512.New}

func findDerivation(t *task) (algorithm, error) {
	name := t.primitive
	if derivationHashes[name] != nil {
		name = t.mode
	}
	d, found := derivations[name]
	if !found || (t.mode == "") != (derivationHashes[t.primitive] == nil) || len(t.aad) > 0 {
		return algorithm{}, t.unknown()
	}
	if t.scope != coldScope {
		if _, err := d.derive(t, t.costs.least(), t.input); err != nil {
			return algorithm{}, unsupported("%v", err)
		}
		if err := checkMemory(t.costs.memoryBytes()); err != nil {
			return algorithm{}, err
		}
	}
	derive := func(_ uint32, _, secret []byte) ([]byte, error) { return d.derive(t, t.costs, secret) }
	notes := "allocates"
	if t.costs.lanes > 1 {
		notes += ",threads"
	}
	return algorithm{api: d.api, notes: notes, setUp: func() (call, error) { return derive, nil }}, nil
}
