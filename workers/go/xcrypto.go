//go:build xcrypto

// ChaCha20-Poly1305 is not in the standard library. It comes from the copy of golang.org/x/crypto
// that the toolchain has for crypto/tls, which the coordinator puts into a vendor folder.

package main

import "golang.org/x/crypto/chacha20poly1305"

func init() { newChaCha20Poly1305 = chacha20poly1305.New }
