//go:build boringcrypto

// GOEXPERIMENT=boringcrypto puts BoringSSL under the standard library, but only where cgo works.

package main

import "crypto/boring"

func init() {
	if boring.Enabled() {
		providers = append(providers, "BoringCrypto")
	}
}
