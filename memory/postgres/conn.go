package postgres

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
)

// A server is a connection to one bank in the database.
type server struct {
	conn    *pgx.Conn
	bank    string
	timeout time.Duration
	// watchdog ends the call under way unless bytes keep moving.
	watchdog atomic.Pointer[time.Timer]
}

func connect(ctx context.Context, config *pgx.ConnConfig, bank string, timeout time.Duration) (*server, error) {
	s := &server{bank: bank, timeout: timeout}
	config = config.Copy()
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watchedConn{conn, s}, nil
	}
	err := s.call(ctx, func(ctx context.Context) (err error) {
		s.conn, err = pgx.ConnectConfig(ctx, config)
		return err
	})
	if err != nil {
		return nil, err
	}
	if err := s.ensureSchema(ctx); err != nil {
		s.close(ctx)
		return nil, err
	}
	return s, nil
}

func (s *server) close(ctx context.Context) {
	_ = s.call(ctx, s.conn.Close) // all that was sent has been acknowledged, or will be sent again
}

// call runs one exchange with the server, and gives it up if the connection falls silent.
func (s *server) call(ctx context.Context, talk func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	watchdog := time.AfterFunc(s.timeout, func() { cancel(fmt.Errorf("%w: waited %s", ErrSilent, s.timeout)) })
	s.watchdog.Store(watchdog)
	defer watchdog.Stop()
	defer s.watchdog.Store(nil)

	err := talk(ctx)
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// A watchedConn holds off its server's watchdog while bytes move.
type watchedConn struct {
	net.Conn
	server *server
}

func (c watchedConn) Read(p []byte) (int, error) {
	n, err := c.Conn.Read(p)
	c.moved(n)
	return n, err
}

// Write goes in pieces, so that a slow line is not taken for a dead one.
func (c watchedConn) Write(p []byte) (written int, err error) {
	const piece = 32 << 10
	for written < len(p) && err == nil {
		var n int
		n, err = c.Conn.Write(p[written:min(len(p), written+piece)])
		written += n
		c.moved(n)
	}
	return written, err
}

func (c watchedConn) moved(bytes int) {
	if watchdog := c.server.watchdog.Load(); watchdog != nil && bytes > 0 {
		watchdog.Reset(c.server.timeout)
	}
}
