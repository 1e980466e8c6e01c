//go:build xcrypto

// ChaCha20-Poly1305 is not in the standard library. The coordinator puts it into a vendor folder,
// from the user's golang.org/x/crypto or else from the copy that the toolchain has for crypto/tls.

package main

import "golang.org/x/crypto/chacha20poly1305"

func init() {
	chaChas["chacha20"] = chacha20poly1305.New
	chaChas["xchacha20"] = chacha20poly1305.NewX
}
