package postgres

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Parse reads a connection string as libpq does: a URL or key=value pairs, completed
// from the PG* variables and the password file. It does not connect.
//
// Its error is an [ErrBadAddress] that quotes nothing, for there is no telling
// where the password is in a string that cannot be read.
func Parse(address string) (*Remote, error) {
	const forms = "write postgres://USER@HOST:PORT/DATABASE, or host=HOST user=USER dbname=DATABASE"
	refuse := func(why string) (*Remote, error) { return nil, fmt.Errorf("%w: %s", ErrBadAddress, why) }

	address = strings.TrimSpace(address)
	switch {
	case address == "":
		return refuse("it is empty; " + forms)
	case hasLooseAt(address):
		return refuse("in a URL's user, password and options, write @ as %40 and / as %2F")
	}
	config, err := pgx.ParseConfig(address)
	if unreadable, ok := errors.AsType[*fs.PathError](err); ok {
		return refuse("a certificate, key or service file that it names: " + unreadable.Err.Error())
	}
	if err != nil || slices.ContainsFunc([]string{config.Host, config.User, config.Database}, swallowedPassword) {
		return refuse("it, or a PG* variable, is malformed; " + forms)
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe // leaves nothing behind in a pooler's connections
	if config.RuntimeParams["application_name"] == "" {
		config.RuntimeParams["application_name"] = "dejavu"
	}
	return &Remote{config: config}, nil
}

// hasLooseAt reports whether part of a URL's password would be taken for its host or database.
func hasLooseAt(address string) bool {
	scheme, rest, _ := strings.Cut(address, "://")
	at := strings.LastIndexByte(rest, '@')
	if at < 0 || scheme != "postgres" && scheme != "postgresql" {
		return false
	}
	return strings.Contains(rest[:at], ":") && strings.ContainsAny(rest[:at], "@/")
}

// swallowedPassword reports whether a missing value or a wrong separator ran a password into a field that gets printed.
func swallowedPassword(field string) bool {
	field = strings.ToLower(field)
	return strings.Contains(field, "password=") || strings.Contains(field, "pwd=") || strings.Contains(field, "://")
}

// String names the server and the database, and nothing else.
func (r *Remote) String() string {
	server := net.JoinHostPort(r.config.Host, strconv.Itoa(int(r.config.Port)))
	return strings.TrimSuffix(server+"/"+r.config.Database, "/")
}

// A failure is an error in plainer words than the driver's.
type failure struct {
	text  string
	cause error
}

func (f failure) Error() string { return f.text }
func (f failure) Unwrap() error { return f.cause }

// explain returns an error as one line that names the next step and does not hold the password.
func (r *Remote) explain(err error) error {
	text := err.Error()
	_, connecting := errors.AsType[*pgconn.ConnectError](err)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		text = explainRefusal(refusal, connecting)
	} else if network, ok := errors.AsType[*net.OpError](err); ok && network.Op == "dial" {
		text = "cannot reach the server: " + network.Err.Error()
	} else if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		text = "cannot reach the server: " + lookup.Err
	} else if network != nil || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) || errors.Is(err, pgconn.ErrConnClosed) {
		text = "the connection was lost; the next sync goes on from here"
	}
	// Masking a password that is also the user's or the database's name would give it away.
	if password := r.config.Password; password != "" && !strings.Contains(r.config.User+" "+r.String(), password) {
		text = strings.ReplaceAll(text, password, "[password]")
	}
	return failure{strings.Join(strings.Fields(text), " "), err}
}

// explainRefusal goes by the codes in appendix A of PostgreSQL's manual.
func explainRefusal(refusal *pgconn.PgError, connecting bool) string {
	switch code := refusal.Code; {
	case code == "28P01":
		return refusal.Message + "; check the password in the address, $PGPASSWORD or ~/.pgpass"
	case code == "3D000":
		return refusal.Message + "; create it with createdb"
	case code == "42501":
		return refusal.Message + "; docs/sync.md lists the rights that the role needs"
	case connecting && (strings.HasPrefix(code, "42") || strings.HasPrefix(code, "22") || code == "08P01"):
		// The tail of an unquoted password reads as an option, which the server would quote.
		return "the server refuses an option in the address; check their names, and quote a value that has spaces"
	}
	return refusal.Message
}
