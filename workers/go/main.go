// The Go worker answers the requests of docs/protocol.md with the standard library and x/crypto.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
)

// After a case this large, its memory is given back to the system at once.
const largeBytes = 16 << 20

// The coordinator pins the main thread, so the timed calls must stay on it.
func init() { runtime.LockOSThread() }

// providers says what does the cryptography, or how, where that is not plain Go.
var providers []string

// A job is a case between its prepare and its finish.
type job interface {
	run(first, untimed, timed int64) (fields, error)
	step(isNew bool, input []byte) (fields, error)
	finish(outputPath string) (fields, error)
}

// newHandshakes is set by a file that needs Go 1.23.
var newHandshakes = func(*task) (job, error) { return nil, unsupported("tls13 needs Go 1.23") }

type worker map[int64]job

func main() {
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	cases := worker{}
	for {
		r, err := readRequest(in)
		if err == io.EOF {
			return
		}
		if err != nil {
			log.Fatal(err)
		}
		verb := "ok"
		reply, err := cases.answer(r)
		if err != nil {
			why := refusal{"error", err.Error()}
			errors.As(err, &why)
			// What GODEBUG=fips140=only forbids comes as an error or a panic, in any call.
			if strings.Contains(why.reason, "FIPS 140-only mode") {
				why.verb = "unsupported"
			}
			verb, reply = why.verb, fields{"reason": []byte(why.reason)}
		}
		if err := writeReply(out, verb, reply); err != nil {
			log.Fatal(err)
		}
	}
}

func (w worker) answer(r *request) (reply fields, err error) {
	// The crypto packages panic on misuse, such as an IV of the wrong length.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	switch r.verb {
	case "hello":
		return hello(r)
	case "prepare":
		return w.prepare(r)
	case "run":
		return w.run(r)
	case "step":
		return w.step(r)
	case "finish":
		return w.finish(r)
	}
	return nil, unsupported("unknown request `%s`", r.verb)
}

func hello(r *request) (fields, error) {
	r.number("protocol")
	providers := providers
	if xCryptoVersion != nil {
		providers = append(providers, "x/crypto "+xCryptoVersion())
	}
	return fields{
		"protocol":     []byte("1"),
		"native_names": []byte("go"),
		"library":      []byte("Go crypto"),
		"version":      []byte(strings.TrimPrefix(runtime.Version(), "go")),
		"provider":     []byte(strings.Join(providers, "; ")),
		"runtime":      []byte(runtime.Version()),
	}, r.done()
}

func (w worker) prepare(r *request) (fields, error) {
	number := r.number("case")
	delete(w, number)
	t, err := newTask(r)
	if err != nil {
		return nil, err
	}
	if t.primitive == "tls13" {
		w[number], err = newHandshakes(t)
		return fields{"api": []byte("crypto/tls Conn.Handshake")}, err
	}
	p := &prepared{task: t}
	if t.scope != coldScope {
		if err := p.build(); err != nil {
			return nil, err
		}
	}
	w[number] = p
	return fields{"api": []byte(p.algorithm.api), "notes": []byte(p.algorithm.notes)}, nil
}

func (w worker) run(r *request) (fields, error) {
	first, untimed, timed := r.number("first_call"), r.number("untimed"), r.number("timed")
	p, err := w.find(r.number("case"), r)
	if err != nil {
		return nil, err
	}
	return p.run(first, untimed, timed)
}

func (w worker) step(r *request) (fields, error) {
	isNew, input := r.text("new") == "true", r.bytes("input")
	p, err := w.find(r.number("case"), r)
	if err != nil {
		return nil, err
	}
	return p.step(isNew, input)
}

func (w worker) finish(r *request) (fields, error) {
	number, outputPath := r.number("case"), r.text("output_path")
	p, err := w.find(number, r)
	if err != nil {
		return nil, err
	}
	delete(w, number)
	if held, ok := p.(*prepared); ok && held.task.messageBytes >= largeBytes {
		defer debug.FreeOSMemory()
	}
	return p.finish(outputPath)
}

// find returns the case of a request whose fields have all been read.
func (w worker) find(number int64, r *request) (job, error) {
	if err := r.done(); err != nil {
		return nil, err
	}
	if w[number] == nil {
		return nil, fmt.Errorf("case %d is not prepared", number)
	}
	return w[number], nil
}
