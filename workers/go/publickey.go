// Public-key operations. Each has a method that parses its keys and returns the call.

package main

import (
	"crypto"
	"crypto/aes"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
)

var (
	rsaBits     = map[string]int{"rsa-2048": 2048, "rsa-3072": 3072, "rsa-4096": 4096}
	ecdsaCurves = map[string]func() elliptic.Curve{"p256": elliptic.P256, "p384": elliptic.P384}
	ecdhCurves  = map[string]func() ecdh.Curve{
		"p256": ecdh.P256, "p384": ecdh.P384, "x25519": ecdh.X25519,
	}
	pss = &rsa.PSSOptions{SaltLength: 32, Hash: crypto.SHA256}

	errSignature = errors.New("the signature does not match")
)

type operations map[string]func() (call, error)

// newerSchemes holds, by primitive, those that only some versions of Go have.
var newerSchemes = map[string]func(*scheme) (api string, found operations){}

type scheme struct {
	*task
	extras func() (fields, error)
}

type privateKey interface{ Public() crypto.PublicKey }

func findPublicKey(t *task) (algorithm, error) {
	s := &scheme{task: t}
	api, found := s.operations()
	if found[t.operation] == nil {
		return algorithm{}, t.unknown()
	}
	notes := "allocates"
	// An rsa.PublicKey holds only big integers, which every call converts and prepares anew.
	if rsaBits[t.primitive] != 0 && (t.operation == "verify" || t.operation == "encrypt") {
		notes += ",parses"
	}
	return algorithm{
		api:     api + " " + t.operation,
		notes:   notes,
		expands: t.mode == "ecdh-aes-128-cbc",
		setUp:   found[t.operation],
		extras:  &s.extras,
	}, nil
}

func (s *scheme) operations() (api string, found operations) {
	isRSA, isNIST := rsaBits[s.primitive] != 0, ecdsaCurves[s.primitive] != nil
	signs := operations{"sign": s.sign, "verify": s.verify}
	var generate func() (privateKey, error)
	generateRSA := func() (privateKey, error) {
		return rsa.GenerateKey(rand.Reader, rsaBits[s.primitive])
	}
	generateECDH := func() (privateKey, error) {
		return ecdhCurves[s.primitive]().GenerateKey(rand.Reader)
	}
	switch {
	case isRSA && (s.mode == "pkcs1-sha256" || s.mode == "pss-sha256"):
		api, found, generate = "crypto/rsa", signs, generateRSA
	case isRSA && (s.mode == "oaep-sha256" || s.mode == "pkcs1-encrypt"):
		api, generate = "crypto/rsa", generateRSA
		found = operations{"encrypt": s.encrypt, "decrypt": s.decrypt}
	case isNIST && (s.mode == "ecdsa-sha256" || s.mode == "ecdsa-sha384"):
		api, found = "crypto/ecdsa", signs
		generate = func() (privateKey, error) {
			return ecdsa.GenerateKey(ecdsaCurves[s.primitive](), rand.Reader)
		}
	case isNIST && s.mode == "ecdh", s.primitive == "x25519" && s.mode == "":
		api, generate = "crypto/ecdh", generateECDH
		found = operations{"derive": s.derive, "exchange": s.exchange}
	case isNIST && s.mode == "ecdh-aes-128-cbc":
		api, generate = "crypto/ecdh", generateECDH
		found = operations{"encrypt": s.hybrid, "decrypt": s.hybrid}
	case s.primitive == "ed25519" && s.mode == "":
		api, found = "crypto/ed25519", signs
		generate = func() (privateKey, error) {
			_, key, err := ed25519.GenerateKey(rand.Reader)
			return key, err
		}
	case newerSchemes[s.primitive] != nil && s.mode == "":
		return newerSchemes[s.primitive](s)
	default:
		return "", nil
	}
	found["keygen"] = func() (call, error) { return s.keygen(generate), nil }
	found["export"] = s.export
	return api, found
}

// as gives a parsed key the type that an operation needs.
func as[K any](parsed any, err error) (K, error) {
	key, ok := parsed.(K)
	if err == nil && !ok {
		err = fmt.Errorf("a key of type %T does not fit this algorithm", parsed)
	}
	return key, err
}

// asECDH is as for crypto/ecdh, since x509 parses keys on NIST's curves for crypto/ecdsa.
func asECDH[K any](parsed any, err error) (K, error) {
	if key, ok := parsed.(interface{ ECDH() (K, error) }); ok && err == nil {
		return key.ECDH()
	}
	return as[K](parsed, err)
}

func (s *scheme) keygen(generate func() (privateKey, error)) call {
	return func(uint32, []byte, []byte) ([]byte, error) {
		key, err := generate()
		s.extras = func() (fields, error) {
			private, privateErr := x509.MarshalPKCS8PrivateKey(key)
			public, publicErr := x509.MarshalPKIXPublicKey(key.Public())
			reply := fields{"private_key": private, "public_key": public}
			return reply, errors.Join(privateErr, publicErr)
		}
		return nil, err
	}
}

func (s *scheme) export() (call, error) {
	key, err := as[privateKey](x509.ParsePKCS8PrivateKey(s.privateKey))
	return func(uint32, []byte, []byte) ([]byte, error) {
		return x509.MarshalPKIXPublicKey(key.Public())
	}, err
}

// digester returns the signature's hash, and what turns a message into the bytes that are signed.
func (s *scheme) digester() (crypto.Hash, func(out, message []byte) []byte) {
	kind := crypto.SHA256
	switch s.mode {
	case "":
		return 0, func(_, message []byte) []byte { return message }
	case "ecdsa-sha384":
		kind = crypto.SHA384
	}
	state := kind.New()
	return kind, func(out, message []byte) []byte {
		state.Reset()
		state.Write(message)
		return state.Sum(out)
	}
}

func (s *scheme) sign() (call, error) {
	key, err := as[crypto.Signer](x509.ParsePKCS8PrivateKey(s.privateKey))
	kind, digest := s.digester()
	var options crypto.SignerOpts = kind
	if s.mode == "pss-sha256" {
		options = pss
	}
	return func(_ uint32, out, message []byte) ([]byte, error) {
		return key.Sign(rand.Reader, digest(out, message), options)
	}, err
}

func (s *scheme) verify() (call, error) {
	key, err := x509.ParsePKIXPublicKey(s.publicKey)
	kind, digest := s.digester()
	return func(_ uint32, out, message []byte) ([]byte, error) {
		valid, signed := false, digest(out, message)
		switch key := key.(type) {
		case *rsa.PublicKey:
			if s.mode == "pss-sha256" {
				valid = rsa.VerifyPSS(key, kind, signed, s.signature, pss) == nil
			} else {
				valid = rsa.VerifyPKCS1v15(key, kind, signed, s.signature) == nil
			}
		case *ecdsa.PublicKey:
			valid = ecdsa.VerifyASN1(key, signed, s.signature)
		case ed25519.PublicKey:
			valid = ed25519.Verify(key, signed, s.signature)
		}
		if !valid {
			return nil, rejected(errSignature)
		}
		return append(out, 1), nil
	}, err
}

func (s *scheme) encrypt() (call, error) {
	key, err := as[*rsa.PublicKey](x509.ParsePKIXPublicKey(s.publicKey))
	if err != nil {
		return nil, err
	}
	oaep, limit := s.mode == "oaep-sha256", key.Size()-11
	if oaep {
		limit = key.Size() - 2*sha256.Size - 2
	}
	if s.messageBytes > int64(limit) {
		return nil, unsupported("this key and padding take at most %d bytes", limit)
	}
	return func(_ uint32, _, message []byte) ([]byte, error) {
		if oaep {
			return rsa.EncryptOAEP(sha256.New(), rand.Reader, key, message, nil)
		}
		return rsa.EncryptPKCS1v15(rand.Reader, key, message)
	}, nil
}

func (s *scheme) decrypt() (call, error) {
	key, err := as[*rsa.PrivateKey](x509.ParsePKCS8PrivateKey(s.privateKey))
	var options crypto.DecrypterOpts // None means PKCS#1 v1.5.
	if s.mode == "oaep-sha256" {
		options = &rsa.OAEPOptions{Hash: crypto.SHA256}
	}
	return func(_ uint32, _, message []byte) ([]byte, error) {
		plaintext, err := key.Decrypt(rand.Reader, message, options)
		if err != nil {
			return nil, rejected(err)
		}
		return plaintext, nil
	}, err
}

func (s *scheme) derive() (call, error) {
	key, keyErr := asECDH[*ecdh.PrivateKey](x509.ParsePKCS8PrivateKey(s.privateKey))
	peer, peerErr := asECDH[*ecdh.PublicKey](x509.ParsePKIXPublicKey(s.peerKey))
	return func(uint32, []byte, []byte) ([]byte, error) {
		return key.ECDH(peer)
	}, errors.Join(keyErr, peerErr)
}

func (s *scheme) exchange() (call, error) {
	peer, err := asECDH[*ecdh.PublicKey](x509.ParsePKIXPublicKey(s.peerKey))
	return func(uint32, []byte, []byte) ([]byte, error) {
		key, err := peer.Curve().GenerateKey(rand.Reader)
		if err != nil {
			return nil, err
		}
		s.extras = func() (fields, error) {
			public, err := x509.MarshalPKIXPublicKey(key.Public())
			return fields{"public_key": public}, err
		}
		return key.ECDH(peer)
	}, err
}

func (s *scheme) hybrid() (call, error) {
	derive, err := s.derive()
	return func(_ uint32, out, message []byte) ([]byte, error) {
		secret, err := derive(0, nil, nil)
		if err != nil {
			return nil, err
		}
		key := sha256.Sum256(secret)
		block, err := aes.NewCipher(key[:16])
		if err != nil {
			return nil, err
		}
		mode := newCBC(block, s.iv, s.operation == "encrypt", true)
		return mode.end(mode.update(out, message))
	}, err
}
