package pgtest

import (
	"io"
	"math"
	"net"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// A Relay carries connections from a loopback port to the server.
type Relay struct {
	// Addr is the host and port on which it listens.
	Addr string

	carried atomic.Int64
	limit   atomic.Int64
	hangs   atomic.Bool
	stalled atomic.Int64
}

// CutAfter drops every connection once so many more bytes have passed, in either direction.
func (r *Relay) CutAfter(bytes int64) { r.failAfter(bytes, false) }

// HangAfter is [Relay.CutAfter], but the connections stay open, carrying nothing, until the next cut.
func (r *Relay) HangAfter(bytes int64) { r.failAfter(bytes, true) }

// Mend ends a cut or a hang for the connections to come.
func (r *Relay) Mend() { r.limit.Store(math.MaxInt64) }

// Carried returns how many bytes the relay has been given.
func (r *Relay) Carried() int64 { return r.carried.Load() }

// Stalled returns how many connections it is leaving to hang.
func (r *Relay) Stalled() int64 { return r.stalled.Load() }

func (r *Relay) failAfter(bytes int64, hang bool) {
	r.hangs.Store(hang)
	r.limit.Store(r.Carried() + bytes)
}

func startRelay(t testing.TB, socket string) *Relay {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	r := &Relay{Addr: listener.Addr().String()}
	r.Mend()
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go r.serve(t, client, socket)
		}
	}()
	return r
}

func (r *Relay) serve(t testing.TB, client net.Conn, socket string) {
	defer func() { _ = client.Close() }()
	server, err := net.Dial("unix", socket)
	if err != nil {
		return
	}
	defer func() { _ = server.Close() }()

	hung := make(chan bool, 2)
	go func() { hung <- r.carry(server, client) }()
	go func() { hung <- r.carry(client, server) }()
	if <-hung {
		r.stalled.Add(1)
		defer r.stalled.Add(-1)
		for r.hangs.Load() && t.Context().Err() == nil {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

// carry copies until the stream ends or the limit is met, and reports whether to hang.
func (r *Relay) carry(to io.Writer, from io.Reader) (hang bool) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if n > 0 && r.carried.Add(int64(n)) > r.limit.Load() {
			return r.hangs.Load()
		}
		if _, failed := to.Write(buffer[:n]); err != nil || failed != nil {
			return false
		}
	}
}
