// Frames on the wire, refusals, and the fields of a prepare request.

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

const maxFieldBytes = 16 << 20

// A refusal is an error whose reply has a verb other than "error".
type refusal struct{ verb, reason string }

func (r refusal) Error() string { return r.reason }

func unsupported(format string, args ...any) error {
	return refusal{"unsupported", fmt.Sprintf(format, args...)}
}

func rejected(cause error) error {
	return refusal{"rejected", cause.Error()}
}

type fields map[string][]byte

// A request gives each field out once, so whatever is left is unknown.
type request struct {
	verb   string
	fields fields
	err    error
}

// readRequest returns io.EOF where the input ends between requests.
func readRequest(in *bufio.Reader) (*request, error) {
	if _, err := in.Peek(1); err != nil {
		return nil, err
	}
	verb, err := in.ReadString('\n')
	r := &request{verb: strings.TrimSpace(verb), fields: fields{}}
	for err == nil {
		var header string
		if header, err = in.ReadString('\n'); header == "\n" {
			return r, nil
		}
		name, digits, _ := strings.Cut(strings.TrimSpace(header), " ")
		length, bad := strconv.ParseUint(digits, 10, 32)
		if bad != nil || length > maxFieldBytes {
			return nil, fmt.Errorf("bad field header %q", header)
		}
		value := make([]byte, length+1)
		_, err = io.ReadFull(in, value)
		r.fields[name] = value[:length:length]
	}
	return nil, fmt.Errorf("the input ends inside a request: %w", err)
}

func writeReply(out *bufio.Writer, verb string, reply fields) error {
	fmt.Fprintln(out, verb)
	for name, value := range reply {
		if len(value) > 0 {
			fmt.Fprintf(out, "%s %d\n%s\n", name, len(value), value)
		}
	}
	fmt.Fprintln(out)
	return out.Flush()
}

func (r *request) bytes(name string) []byte {
	defer delete(r.fields, name)
	return r.fields[name]
}

func (r *request) text(name string) string { return string(r.bytes(name)) }

func (r *request) number(name string) int64 {
	if len(r.fields[name]) == 0 {
		r.err = fmt.Errorf("`%s` is missing", name)
	}
	return r.optionalNumber(name, 0, 0)
}

func (r *request) optionalNumber(name string, least, absent int64) int64 {
	digits := r.text(name)
	if digits == "" {
		return absent
	}
	number, err := strconv.ParseInt(digits, 10, 64)
	if err != nil || number < least {
		r.err = unsupported("`%s` cannot be %s", name, digits)
	}
	return number
}

// done reports a field that was unknown, missing or unreadable.
func (r *request) done() error {
	for name := range r.fields {
		return unsupported("unknown field `%s`", name)
	}
	return r.err
}

// Each scope includes those before it.
type scope int

const (
	callScope scope = iota
	setupScope
	readScope
	fileScope
	coldScope
)

var scopeNames = []string{"call", "setup", "read", "file", "cold"}

var withoutMessage = []string{"keygen", "export", "derive", "exchange", "encapsulate"}

// inXCrypto lists the primitives that need the whole of golang.org/x/crypto.
var inXCrypto = []string{
	"argon2id", "scrypt", "bcrypt", "bf", "cast5", "twofish", "blake2b-512", "blake2s-256", "poly1305",
}

// xCryptoVersion is nil in a worker that was built without that.
var xCryptoVersion func() string

// A task is everything that one call needs.
type task struct {
	primitive, mode, nativeName, operation          string
	key, iv, aad                                    []byte
	privateKey, seed, publicKey, peerKey, signature []byte
	salt, info                                      []byte
	costs                                           costs
	outputBytes                                     int64
	group                                           string
	resumed                                         bool
	leaf, intermediate, root                        []byte
	input                                           []byte
	inputPath, outputPath                           string
	scope                                           scope
	padded, reads                                   bool
	messageBytes, tagBytes, chunkBytes              int64
}

func newTask(r *request) (*task, error) {
	count := func(name string) int64 { return r.optionalNumber(name, 1, 0) }
	t := &task{
		primitive:  r.text("primitive"),
		mode:       r.text("mode"),
		nativeName: r.text("native_name"),
		operation:  r.text("operation"),
		key:        r.bytes("key"),
		iv:         r.bytes("iv"),
		aad:        r.bytes("aad"),
		privateKey: r.bytes("private_key"),
		seed:       r.bytes("seed"),
		publicKey:  r.bytes("public_key"),
		peerKey:    r.bytes("peer_key"),
		signature:  r.bytes("signature"),
		salt:       r.bytes("salt"),
		info:       r.bytes("info"),
		costs: costs{
			count("memory_kib"), count("iterations"), count("lanes"),
			count("n"), count("r"), count("p"), count("cost"),
		},
		outputBytes:  count("output_bytes"),
		group:        r.text("group"),
		resumed:      r.text("resumed") == "true",
		leaf:         r.bytes("leaf"),
		intermediate: r.bytes("intermediate"),
		root:         r.bytes("root"),
		input:        r.bytes("input"),
		inputPath:    r.text("input_path"),
		outputPath:   r.text("output_path"),
		tagBytes:     r.optionalNumber("tag_bytes", 0, 16),
		chunkBytes:   count("chunk_bytes"),
	}
	padding, scopeName := r.text("padding"), r.text("scope")
	if err := r.done(); err != nil {
		return nil, err
	}
	if t.padded = padding == ""; !t.padded && padding != "none" {
		return nil, unsupported("unknown padding `%s`", padding)
	}
	if t.scope = scope(slices.Index(scopeNames, scopeName)); scopeName == "" {
		t.scope = callScope
	} else if t.scope < 0 {
		return nil, unsupported("unknown scope `%s`", scopeName)
	}
	t.reads = t.scope >= readScope && (t.derivesKey() || !slices.Contains(withoutMessage, t.operation))
	if t.reads && t.inputPath == "" || t.scope >= fileScope && t.outputPath == "" {
		return nil, fmt.Errorf("a path that `%s` scope needs is missing", scopeName)
	}
	t.messageBytes = int64(len(t.input))
	if t.inputPath != "" {
		info, err := os.Stat(t.inputPath)
		if err != nil {
			return nil, err
		}
		t.messageBytes = info.Size()
	}
	return t, nil
}

// derivesKey tells key derivation from key agreement, which is "derive" too.
func (t *task) derivesKey() bool { return t.operation == "derive" && t.outputBytes > 0 }

func (t *task) unknown() error {
	name := strings.TrimSpace(t.primitive + " " + t.mode)
	if xCryptoVersion == nil && slices.Contains(inXCrypto, t.primitive) {
		return unsupported("Go has %s in x/crypto; `go mod download golang.org/x/crypto@latest` gets it", t.primitive)
	}
	return unsupported("this Go has no `%s` for %s", t.operation, name)
}
