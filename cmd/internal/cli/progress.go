package cli

import (
	"fmt"
	"io"
	"time"
)

// A progress reports long work on standard error: in place on a terminal, and
// otherwise a line now and then. Work that ends soon shows nothing.
type progress struct {
	out      io.Writer
	inPlace  bool
	interval time.Duration
	last     time.Time
	shown    bool
}

func (a *app) newProgress() *progress {
	p := &progress{out: a.Stderr, interval: 2 * time.Second, last: time.Now()}
	if _, p.inPlace = terminal(a.Stderr); p.inPlace {
		p.interval = 200 * time.Millisecond
	}
	return p
}

func (p *progress) show(text string) {
	if time.Since(p.last) < p.interval {
		return
	}
	p.clear()
	if p.last, p.shown = time.Now(), p.inPlace; !p.inPlace {
		text += "\n"
	}
	fmt.Fprint(p.out, text)
}

// clear makes way for other output.
func (p *progress) clear() {
	if p.shown {
		fmt.Fprint(p.out, "\r\x1b[K")
	}
	p.shown = false
}
