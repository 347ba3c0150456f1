package cli

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// A session is a command that runs on a pseudo-terminal.
type session struct {
	t             *testing.T
	keyboard, tty *os.File
	screen        []byte
	// read is how much of the screen expect has passed.
	read int
	code chan int
}

const patience = time.Minute

func (u user) atTerminal(args ...string) *session {
	u.t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	require.NoError(u.t, err)
	require.NoError(u.t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	require.NoError(u.t, err)
	tty, err := os.OpenFile("/dev/pts/"+strconv.Itoa(number), os.O_RDWR|unix.O_NOCTTY, 0)
	require.NoError(u.t, err)

	s := &session{t: u.t, keyboard: os.NewFile(uintptr(fd), "ptmx"), tty: tty, code: make(chan int, 1)}
	u.t.Cleanup(func() { _, _ = s.keyboard.Close(), tty.Close() })
	require.NoError(u.t, s.keyboard.SetDeadline(time.Now().Add(patience)))
	go func() { s.code <- Run(u.process(tty, tty, tty, args...)) }()
	return s
}

// expect reads on until the screen shows a text.
func (s *session) expect(text string) *session {
	s.t.Helper()
	for chunk := make([]byte, 4096); ; {
		if i := strings.Index(ansi.Strip(string(s.screen))[s.read:], text); i >= 0 {
			s.read += i + len(text)
			return s
		}
		n, err := s.keyboard.Read(chunk)
		require.NoError(s.t, err, "waiting for %q in:\n%s", text, s.screen)
		s.screen = append(s.screen, chunk[:n]...)
	}
}

func (s *session) isRaw() bool {
	state, err := unix.IoctlGetTermios(int(s.tty.Fd()), unix.TCGETS)
	return err == nil && state.Lflag&unix.ICANON == 0
}

// press sends keys in one burst, once the command reads them one by one.
func (s *session) press(keys string) *session {
	s.t.Helper()
	require.Eventually(s.t, s.isRaw, patience, time.Millisecond)
	return s.send(keys)
}

func (s *session) send(text string) *session {
	s.t.Helper()
	_, err := s.keyboard.WriteString(text)
	require.NoError(s.t, err)
	return s
}

// ends checks the exit code, and that the terminal is left as it was found.
func (s *session) ends(want int) {
	s.t.Helper()
	select {
	case code := <-s.code:
		assert.Equal(s.t, want, code, "%s", s.screen)
		assert.False(s.t, s.isRaw())
	case <-time.After(patience):
		require.FailNow(s.t, "the command still waits", "%s", s.screen)
	}
}

// pagedUser has just investigated an alert with one fix and one action to avoid.
func pagedUser(t *testing.T) user {
	t.Helper()
	u := newUser(t)
	u.pipe(`{"title":"Queue backlog","actions":[{"action":"Purge queue","worked":false},{"action":"Restart consumers","worked":true}]}`, "import", "-")
	u.pipe("Queue backlog", "investigate")
	return u
}

func TestPickerTakesOneKey(t *testing.T) {
	for key, want := range map[string]string{"1": "Restart consumers", "1\r": "Restart consumers", "A": "Purge queue"} {
		pagedUser(t).atTerminal("verdict", "--worked").expect("a  Purge queue (on the avoid list)").press(key).expect("Recorded: " + want + " worked").ends(0)
	}
}

func TestPickerTakesSomethingElse(t *testing.T) {
	pagedUser(t).atTerminal("verdict", "--failed").expect("o  something else").press("o").
		expect("What did you do? ").send("Add partitions\n").expect("Recorded: Add partitions failed").expect("Next: ").ends(0)
}

func TestLeavingThePickerRecordsNothing(t *testing.T) {
	u := pagedUser(t)
	before := u.pipe("", "export", "--events")
	for _, key := range []string{"q", "\x03", "\x04", "\x1b"} {
		u.atTerminal("verdict", "--worked").press(key).ends(exitInterrupted)
	}
	u.atTerminal("verdict", "--worked").press("o").expect("What did you do? ").send("\n").ends(exitInterrupted)
	assert.Equal(t, before, u.pipe("", "export", "--events"))
}

func TestPickerIgnoresAStrayPaste(t *testing.T) {
	s := pagedUser(t).atTerminal("verdict", "--worked").press("1 pod is still pending\r")
	time.Sleep(100 * time.Millisecond) // so that the key is not part of the paste
	for len(s.code) == 0 {
		s.send("q")
		time.Sleep(20 * time.Millisecond)
	}
	s.ends(exitInterrupted)
}

func TestJSONNeverPrompts(t *testing.T) {
	u := pagedUser(t)
	u.atTerminal("verdict", "--worked", "--json").expect(`"action":"Restart consumers"`).ends(0)
	u.atTerminal("investigate", "--json").expect("no alert was given").ends(exitBadInput)
}

func TestAskingWhichIncident(t *testing.T) {
	u := newUser(t)
	answers := u.pipe(`[{"title":"Disk full"},{"title":"TLS certificate expired"}]`, "investigate")
	assert.Equal(t, 2, strings.Count(answers, "Next: dejavu verdict --incident INC-"))
	u.atTerminal("verdict", "--failed", "1").expect("Which incident?").press("b").expect("is still open: TLS certificate expired").ends(0)
	assert.Contains(t, u.pipe("", "note", "still failing"), "TLS certificate expired", "the choice is kept")
}

func TestPaste(t *testing.T) {
	u := newUser(t)
	u.atTerminal("investigate").expect("Paste or type").press("Disk fü\x7full\r\ron the volume /data\r").expect("opened").ends(0)
	assert.Regexp(t, `"title":"Disk full".*on the volume /data`, u.pipe("", "show", "--json"), "a blank line does not end a paste")

	u.atTerminal("investigate").press("Cache is cold\x04").expect("opened").ends(0)
	u.atTerminal("investigate").press("Never mind\x03").ends(exitInterrupted)
	u.atTerminal("investigate").press("\r").expect("the input is empty").ends(exitBadInput)
	assert.Equal(t, 2, strings.Count(u.pipe("", "export"), "\n"))
}

func TestReviewTakesOneKeyEach(t *testing.T) {
	u := newUser(t)
	var proposed []string
	for _, action := range []string{"Restart api", "Drain node", "Flush cache", "Rotate keys", "Resize disk", "Renew lease"} {
		proposed = append(proposed, `{"action":"`+action+`","worked":true,"quote":"`+action+` did it"}`)
	}
	u.pipe(`{"id":"INC-1","title":"Slow","proposed":[`+strings.Join(proposed, ",")+`]}`, "import", "-")
	u.atTerminal("review").
		expect("1 of 6").press("a").
		expect("2 of 6").press("f").
		expect("3 of 6").press("e").expect("Accept it as: ").send("Warm cache\n").
		expect("4 of 6").press("r").
		expect("5 of 6").press("s").
		expect("6 of 6").press("q").ends(0)
	assert.Equal(t, "worked 0/1  Drain node\nworked 1/1  Restart api\nworked 1/1  Warm cache\n", u.pipe("", "action", "list"))
	assert.Equal(t, 2, strings.Count(u.pipe("", "review", "--json"), "\n"))
}

func TestColour(t *testing.T) {
	u := pagedUser(t)
	screen := func() []byte {
		s := u.atTerminal("investigate", "Queue backlog").expect("--failed 1")
		s.ends(0)
		return s.screen
	}
	coloured := screen()
	assert.Contains(t, string(coloured), "\x1b[32m")
	assert.False(t, bytes.Contains(coloured, []byte("\x1b]")), "the terminal is never queried")
	u.env["NO_COLOR"] = "1"
	assert.NotContains(t, string(screen()), "\x1b")
}
