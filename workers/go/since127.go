//go:build go1.27

// What came with Go 1.27: ML-DSA.

package main

import "crypto/mldsa"

func init() {
	newerSchemes["ml-dsa-44"] = mlDSA(mldsa.MLDSA44())
	newerSchemes["ml-dsa-65"] = mlDSA(mldsa.MLDSA65())
	newerSchemes["ml-dsa-87"] = mlDSA(mldsa.MLDSA87())
}

func mlDSA(parameters mldsa.Parameters) func(*scheme) (string, operations) {
	return func(s *scheme) (string, operations) {
		keygen := func(uint32, []byte, []byte) ([]byte, error) {
			key, err := mldsa.GenerateKey(parameters)
			s.extras = func() (fields, error) {
				return fields{"seed": key.Bytes(), "public_key": key.PublicKey().Bytes()}, nil
			}
			return nil, err
		}
		export := func() (call, error) {
			key, err := mldsa.NewPrivateKey(parameters, s.seed)
			return func(uint32, []byte, []byte) ([]byte, error) {
				return key.PublicKey().Bytes(), nil
			}, err
		}
		sign := func() (call, error) {
			key, err := mldsa.NewPrivateKey(parameters, s.seed)
			return func(_ uint32, _, message []byte) ([]byte, error) {
				// It draws its own randomness.
				return key.Sign(nil, message, nil)
			}, err
		}
		verify := func() (call, error) {
			key, err := mldsa.NewPublicKey(parameters, s.publicKey)
			return func(_ uint32, out, message []byte) ([]byte, error) {
				if err := mldsa.Verify(key, message, s.signature, nil); err != nil {
					return nil, rejected(err)
				}
				return append(out, 1), nil
			}, err
		}
		return "crypto/mldsa", operations{
			"keygen": func() (call, error) { return keygen, nil },
			"export": export,
			"sign":   sign,
			"verify": verify,
		}
	}
}
