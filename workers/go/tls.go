//go:build go1.23

// TLS 1.3 handshakes in memory: passes each end's flights to the other, on two clocks.

package main

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"strconv"
	"time"
)

const (
	serverName = "server.test"
	// The client's hello, the server's flight, the client's Finished, the ticket, and nothing.
	handshakeSteps = 5
)

var tlsGroups = map[string]tls.CurveID{"x25519": tls.X25519, "p256": tls.CurveP256}

func init() { newHandshakes = prepareHandshakes }

type handshakes struct {
	// The client and the server, as in sent.
	ends               [2]tlsEnd
	sent               [2][]byte
	timedEnd           int
	resumes, hasTicket bool
}

func prepareHandshakes(t *task) (job, error) {
	timedEnd, isEnd := map[string]int{"client": 0, "server": 1}[t.operation]
	if !isEnd || t.mode != "" || t.scope != callScope || t.chunkBytes > 0 {
		return nil, t.unknown()
	}
	group, isKnown := tlsGroups[t.group]
	if !isKnown && t.group == "x25519-ml-kem-768" && newerSchemes["ml-kem-768"] != nil {
		group, isKnown = 0x11ec, true
	}
	if !isKnown {
		return nil, unsupported("this Go has no group %s", t.group)
	}
	key, keyErr := x509.ParsePKCS8PrivateKey(t.privateKey)
	leaf, leafErr := x509.ParseCertificate(t.leaf)
	root, rootErr := x509.ParseCertificate(t.root)
	if err := errors.Join(keyErr, leafErr, rootErr); err != nil {
		return nil, err
	}
	server := &tls.Config{MinVersion: tls.VersionTLS13, CurvePreferences: []tls.CurveID{group}}
	client := server.Clone()
	server.Certificates = []tls.Certificate{
		{Certificate: [][]byte{t.leaf, t.intermediate}, PrivateKey: key, Leaf: leaf},
	}
	client.ServerName, client.RootCAs = serverName, x509.NewCertPool()
	client.RootCAs.AddCert(root)
	// A client without a cache asks for no ticket.
	client.ClientSessionCache = &lastTicket{keeps: t.resumed}
	ends := [2]tlsEnd{{open: tls.Client, config: client}, {open: tls.Server, config: server}}
	return &handshakes{ends: ends, timedEnd: timedEnd, resumes: t.resumed}, nil
}

type lastTicket struct {
	keeps   bool
	session *tls.ClientSessionState
}

func (l *lastTicket) Get(string) (*tls.ClientSessionState, bool) {
	return l.session, l.session != nil
}

func (l *lastTicket) Put(_ string, session *tls.ClientSessionState) {
	if l.keeps {
		l.session = session
	}
}

// shake makes count handshakes, and returns the time of each end.
func (h *handshakes) shake(count int64) (clocks [2]time.Duration, err error) {
	for ; count > 0; count-- {
		h.sent = [2][]byte{h.sent[0][:0], h.sent[1][:0]}
		read, since := [2]int{}, time.Now()
		for step := range handshakeSteps {
			own := step % 2
			if step < 2 {
				h.ends[own].connect()
			}
			input := h.sent[1-own]
			if h.sent[own], err = h.ends[own].step(input[read[own]:], h.sent[own]); err != nil {
				return clocks, err
			}
			read[own] = len(input)
			now := time.Now()
			clocks[own], since = clocks[own]+now.Sub(since), now
		}
		for own := range h.ends {
			if end := &h.ends[own]; !end.done || end.conn.ConnectionState().DidResume != h.hasTicket {
				return clocks, errors.New("a handshake did not end, or not as the kind that was asked for")
			}
		}
		h.hasTicket = h.resumes
	}
	return clocks, nil
}

func (h *handshakes) run(_, untimed, timed int64) (fields, error) {
	if h.resumes && !h.hasTicket {
		untimed++
	}
	if _, err := h.shake(untimed); err != nil {
		return nil, err
	}
	h.sent = [2][]byte{h.sent[0][:0], h.sent[1][:0]}
	clocks, err := h.shake(timed)
	return fields{
		"wall_ns": strconv.AppendInt(nil, clocks[h.timedEnd].Nanoseconds(), 10),
		"peer_ns": strconv.AppendInt(nil, clocks[1-h.timedEnd].Nanoseconds(), 10),
	}, err
}

func (h *handshakes) step(isNew bool, input []byte) (fields, error) {
	end := &h.ends[h.timedEnd]
	if isNew {
		end.connect()
	}
	output, err := end.step(input, nil)
	if err != nil || !end.done {
		return fields{"output": output}, err
	}
	state := end.conn.ConnectionState()
	secret, err := state.ExportKeyingMaterial("EXPORTER-cipherbench", nil, 32)
	return fields{"output": output, "done": []byte("true"), "secret": secret}, err
}

func (h *handshakes) finish(string) (fields, error) {
	h.ends[0].close()
	h.ends[1].close()
	return fields{"client_sent": h.sent[0], "server_sent": h.sent[1]}, nil
}
