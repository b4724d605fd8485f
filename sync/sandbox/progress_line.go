package sandbox

import (
	"io"
	"os"
	"strconv"
	"time"
)

const progressInterval = 200 * time.Millisecond

// progressLine is one line of a terminal that is rewritten as frames run. It
// allocates nothing, as the profile would count that.
type progressLine struct {
	terminal io.Writer // nil if the output goes anywhere else
	shown    time.Time
	text     []byte
}

func newProgressLine(stderr io.Writer) *progressLine {
	p := &progressLine{text: make([]byte, 0, 128)}
	if file, ok := stderr.(*os.File); ok && os.Getenv("TERM") != "dumb" {
		if info, err := file.Stat(); err == nil && info.Mode()&os.ModeCharDevice != 0 {
			p.terminal = file
		}
	}
	return p
}

// show leaves the cursor at the start of the line, so that a warning overwrites it.
func (p *progressLine) show(stage string, done, total int) {
	if p.terminal == nil || done > 0 && time.Since(p.shown) < progressInterval {
		return
	}
	const cells = 20
	p.shown, p.text = time.Now(), append(append(p.text[:0], stage...), " ["...)
	for cell := range cells {
		if cell < cells*done/total {
			p.text = append(p.text, '#')
		} else {
			p.text = append(p.text, '.')
		}
	}
	p.text = strconv.AppendInt(append(p.text, "] "...), int64(done), 10)
	p.text = strconv.AppendInt(append(p.text, '/'), int64(total), 10)
	p.text = append(p.text, eraseRest+"\r"...)
	_, _ = p.terminal.Write(p.text) // the run matters more than its progress
}

const eraseRest = "\x1b[K"

func (p *progressLine) erase() {
	if p.terminal != nil {
		_, _ = p.terminal.Write(append(p.text[:0], eraseRest...))
	}
}
