// Symmetric ciphers.

package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/des"
	"crypto/rc4"
	"encoding/binary"
	"errors"
	"fmt"
)

var blockCiphers = map[string]func(key []byte) (cipher.Block, error){
	"aes":      aes.NewCipher,
	"des":      des.NewCipher,
	"des-ede3": des.NewTripleDESCipher,
}

// chaChas is empty in a worker that was built without any x/crypto.
var chaChas = map[string]func(key []byte) (cipher.AEAD, error){}

func findCipher(t *task) (algorithm, error) {
	encrypts := t.operation == "encrypt"
	switch {
	case !encrypts && t.operation != "decrypt":
	case t.primitive == "rc4":
		if t.mode == "" {
			return rc4Algorithm(t)
		}
	case chaChas[t.primitive] != nil:
		if t.mode == "poly1305" {
			return aeadAlgorithm(t, "chacha20poly1305 ", newChaCha), nil
		}
	case t.mode == "gcm":
		return aeadAlgorithm(t, "", newGCM), nil
	case t.mode == "cbc":
		return withBlock(t, "cipher.BlockMode.CryptBlocks", "", func(block cipher.Block) pieces {
			return newCBC(block, t.iv, encrypts, t.padded)
		}), nil
	case t.mode == "ctr":
		return streamMode(t, cipher.NewCTR), nil
	case t.mode == "ofb":
		return streamMode(t, cipher.NewOFB), nil
	case t.mode == "cfb" && encrypts:
		return streamMode(t, cipher.NewCFBEncrypter), nil
	case t.mode == "cfb":
		return streamMode(t, cipher.NewCFBDecrypter), nil
	}
	return algorithm{}, t.unknown()
}

func newGCM(t *task) (cipher.AEAD, error) {
	block, err := blockCiphers[t.primitive](t.key)
	switch {
	case err != nil:
		return nil, err
	case len(t.iv) == 12:
		return cipher.NewGCMWithTagSize(block, int(t.tagBytes))
	case t.tagBytes == 16:
		return cipher.NewGCMWithNonceSize(block, len(t.iv))
	}
	return nil, errors.New("crypto/cipher changes the length of GCM's nonce or tag, but not both")
}

func newChaCha(t *task) (cipher.AEAD, error) {
	aead, err := chaChas[t.primitive](t.key)
	if err == nil && (len(t.iv) != aead.NonceSize() || t.tagBytes != 16) {
		err = fmt.Errorf("it has only %d-byte nonces and 16-byte tags", aead.NonceSize())
	}
	return aead, err
}

func aeadAlgorithm(t *task, origin string, newAEAD func(*task) (cipher.AEAD, error)) algorithm {
	encrypts := t.operation == "encrypt"
	api := map[bool]string{true: "cipher.AEAD.Seal", false: "cipher.AEAD.Open"}[encrypts]
	setUp := func() (call, error) {
		aead, err := newAEAD(t)
		if err != nil {
			return nil, err
		}
		return aeadCall(t, aead, encrypts), nil
	}
	return algorithm{api: origin + api, expands: true, setUp: setUp}
}

func aeadCall(t *task, aead cipher.AEAD, encrypts bool) call {
	if !encrypts {
		return func(_ uint32, out, message []byte) ([]byte, error) {
			out, err := aead.Open(out, t.iv, message, t.aad)
			if err != nil {
				return nil, rejected(err)
			}
			return out, nil
		}
	}
	// Four bytes in front leave room for the call's number, however short the nonce is.
	wide := append(make([]byte, 4, 4+len(t.iv)), t.iv...)
	nonce, last := wide[4:], wide[len(wide)-4:]
	base := binary.BigEndian.Uint32(last)
	return func(number uint32, out, message []byte) ([]byte, error) {
		binary.BigEndian.PutUint32(last, base^number)
		return aead.Seal(out, nonce, message, t.aad), nil
	}
}

func withBlock(t *task, api, notes string, mode func(cipher.Block) pieces) algorithm {
	newBlock := blockCiphers[t.primitive]
	setUp := func() (pieces, error) {
		block, err := newBlock(t.key)
		if err != nil {
			return nil, err
		}
		if len(t.iv) != block.BlockSize() {
			return nil, errors.New("the IV is not one block long")
		}
		return mode(block), nil
	}
	return piecewise(algorithm{api: api, notes: notes, expands: true, setUpPieces: setUp})
}

func streamMode(t *task, mode func(block cipher.Block, iv []byte) cipher.Stream) algorithm {
	return withBlock(t, "cipher.Stream.XORKeyStream", "", func(block cipher.Block) pieces {
		return &keyStream{newStream: func() cipher.Stream { return mode(block, t.iv) }}
	})
}

func rc4Algorithm(t *task) (algorithm, error) {
	if _, err := rc4.NewCipher(t.key); err != nil {
		return algorithm{}, unsupported("%v", err)
	}
	newStream := func() cipher.Stream {
		stream, _ := rc4.NewCipher(t.key) // It has just succeeded with this key.
		return stream
	}
	setUp := func() (pieces, error) { return &keyStream{newStream: newStream}, nil }
	const api = "rc4.Cipher.XORKeyStream"
	return piecewise(algorithm{api: api, notes: "rekeys", expands: true, setUpPieces: setUp}), nil
}

type keyStream struct {
	newStream func() cipher.Stream
	stream    cipher.Stream
}

func (k *keyStream) start() { k.stream = k.newStream() }

func (k *keyStream) update(out, piece []byte) []byte {
	end := len(out) + len(piece)
	k.stream.XORKeyStream(out[len(out):end], piece)
	return out[:end]
}

func (k *keyStream) end(out []byte) ([]byte, error) { return out, nil }

// ivSetter is how crypto/tls gives a CBC mode its next IV without making a new one.
type ivSetter interface {
	cipher.BlockMode
	SetIV([]byte)
}

// cbc adds what crypto/cipher leaves to its caller: PKCS#7, and pieces that are not whole blocks.
type cbc struct {
	mode             ivSetter
	iv               []byte
	blockBytes       int
	encrypts, padded bool
	// pending is input that is held back: part of a block, or the block that may be the padding.
	pending []byte
}

func newCBC(block cipher.Block, iv []byte, encrypts, padded bool) *cbc {
	newMode := cipher.NewCBCDecrypter
	if encrypts {
		newMode = cipher.NewCBCEncrypter
	}
	size := block.BlockSize()
	return &cbc{newMode(block, iv).(ivSetter), iv, size, encrypts, padded, make([]byte, 0, size)}
}

func (c *cbc) start() {
	c.mode.SetIV(c.iv)
	c.pending = c.pending[:0]
}

func (c *cbc) crypt(out, blocks []byte) []byte {
	end := len(out) + len(blocks)
	c.mode.CryptBlocks(out[len(out):end], blocks)
	return out[:end]
}

func (c *cbc) update(out, piece []byte) []byte {
	if len(c.pending) > 0 {
		count := min(c.blockBytes-len(c.pending), len(piece))
		c.pending, piece = append(c.pending, piece[:count]...), piece[count:]
		if len(piece) == 0 {
			return out
		}
		out = c.crypt(out, c.pending)
	}
	whole := max(len(piece)-1, 0) &^ (c.blockBytes - 1)
	c.pending = append(c.pending[:0], piece[whole:]...)
	return c.crypt(out, piece[:whole])
}

func (c *cbc) end(out []byte) ([]byte, error) {
	if len(c.pending) == c.blockBytes {
		out, c.pending = c.crypt(out, c.pending), c.pending[:0]
		if c.padded && !c.encrypts {
			return c.unpad(out)
		}
	}
	switch {
	case c.padded && c.encrypts:
		count := c.blockBytes - len(c.pending)
		for range count {
			c.pending = append(c.pending, byte(count))
		}
		return c.crypt(out, c.pending), nil
	case !c.padded && len(c.pending) == 0:
		return out, nil
	}
	err := errors.New("the message is not whole blocks")
	if !c.encrypts {
		err = rejected(err)
	}
	return nil, err
}

func (c *cbc) unpad(out []byte) ([]byte, error) {
	last := out[len(out)-1:]
	count := int(last[0])
	if count == 0 || count > c.blockBytes || bytes.Count(out[len(out)-count:], last) != count {
		return nil, rejected(errors.New("the padding is bad"))
	}
	return out[:len(out)-count], nil
}
