//go:build go1.23

// One end of a TLS connection, which works on bytes in memory.

package main

import (
	"crypto/tls"
	"errors"
	"io"
	"iter"
	"net"
)

// A tlsEnd runs crypto/tls, which blocks, in a coroutine. That stays on the pinned thread, and
// hands control back whenever it has nothing to read.
type tlsEnd struct {
	open   func(net.Conn, *tls.Config) *tls.Conn
	config *tls.Config
	conn   *tls.Conn
	wire   *wire
	resume func() (struct{}, bool)
	stop   func()
	done   bool
	err    error
}

// A wire has only the two methods that a handshake calls.
type wire struct {
	net.Conn
	input, output []byte
	wait          func(struct{}) bool
}

func (w *wire) Read(into []byte) (int, error) {
	for len(w.input) == 0 {
		if !w.wait(struct{}{}) {
			return 0, io.EOF
		}
	}
	count := copy(into, w.input)
	w.input = w.input[count:]
	return count, nil
}

func (w *wire) Write(data []byte) (int, error) {
	w.output = append(w.output, data...)
	return len(data), nil
}

// connect drops the last connection, and begins another.
func (e *tlsEnd) connect() {
	e.close()
	e.wire, e.done, e.err = &wire{}, false, nil
	e.conn = e.open(e.wire, e.config)
	e.resume, e.stop = iter.Pull(func(yield func(struct{}) bool) {
		e.wire.wait = yield
		if e.err = e.conn.Handshake(); e.err == nil {
			e.done = true
			// A ticket is taken in by a read that waits for data.
			_, e.err = e.conn.Read(make([]byte, 1))
		}
	})
}

func (e *tlsEnd) close() {
	if e.stop != nil {
		e.wire.output = nil
		e.stop()
	}
}

// step takes what the peer sent, and appends all that it has to send.
func (e *tlsEnd) step(input, output []byte) ([]byte, error) {
	if e.conn == nil {
		return nil, errors.New("no connection is open")
	}
	e.wire.input, e.wire.output = input, output
	e.resume()
	if forged := (*tls.CertificateVerificationError)(nil); errors.As(e.err, &forged) {
		return nil, rejected(e.err)
	}
	return e.wire.output, e.err
}
