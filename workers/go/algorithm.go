// One operation of the library, as the scopes see it.

package main

// A call processes one whole message. out is empty, with room for the output where the algorithm
// asked for it.
type call func(number uint32, out, message []byte) ([]byte, error)

// pieces takes one message after another, each in pieces. Its methods append to out.
type pieces interface {
	start()
	update(out, piece []byte) []byte
	end(out []byte) ([]byte, error)
}

type algorithm struct {
	api, notes string
	// expands tells that the output is about as long as the input, and not a few bytes.
	expands bool
	// setUp makes the library's objects anew, and gives them their key.
	setUp func() (call, error)
	// setUpPieces does likewise where the API takes pieces, and is nil elsewhere.
	setUpPieces func() (pieces, error)
	// extras is where a call leaves the encoder of what only finish carries.
	extras *func() (fields, error)
}

// piecewise completes an algorithm for which a whole message is just one piece.
func piecewise(a algorithm) algorithm {
	a.setUp = func() (call, error) {
		p, err := a.setUpPieces()
		return func(_ uint32, out, message []byte) ([]byte, error) {
			p.start()
			return p.end(p.update(out, message))
		}, err
	}
	return a
}

func findAlgorithm(t *task) (algorithm, error) {
	switch {
	case t.operation == "hash" || t.operation == "mac" && t.mode == "hmac":
		return findHash(t)
	case t.operation == "mac":
		return findMAC(t)
	case t.derivesKey():
		return findDerivation(t)
	case t.primitive == "rc4" || chaChas[t.primitive] != nil || blockCiphers[t.primitive] != nil:
		return findCipher(t)
	}
	return findPublicKey(t)
}
