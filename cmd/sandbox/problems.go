package main

import (
	"errors"
	"fmt"
	"io"
)

// maxProblems bounds both the output and the memory of what has been said.
const maxProblems = 100

// recentProblems is how many the HUD lists.
const recentProblems = 6

// problems prints what goes wrong while frames run, each message once. The run
// goes on: bad data is a warning, and a failed frame fails the run when it ends.
type problems struct {
	out          io.Writer
	said         map[string]bool
	warnings     int
	failedFrames int

	// For the HUD: the last few, how many there have been, and one that it has yet to show.
	recent []string
	count  int
	news   string
}

func newProblems(out io.Writer) *problems { return &problems{out: out, said: map[string]bool{}} }

func (p *problems) warn(err error) {
	// A flood of warnings must not use up the room for errors.
	if p.warnings++; p.warnings < maxProblems {
		p.say("warning: " + err.Error())
	} else if p.warnings == maxProblems {
		p.say("warning: there are more, which are not shown")
	}
}

func (p *problems) frameFailed(err error) {
	if p.failedFrames++; len(p.said) < 2*maxProblems {
		p.say(err.Error())
	}
}

// forget lets a message be said again, since after a reload it is news that it still holds.
func (p *problems) forget() {
	clear(p.said)
	p.warnings = 0
}

func (p *problems) say(message string) {
	if !p.said[message] {
		p.said[message] = true
		fmt.Fprintln(p.out, "sandbox:", message)
		p.remember(message)
	}
}

func (p *problems) remember(message string) {
	p.count, p.news = p.count+1, abridged(message)
	p.recent = append(p.recent[max(0, len(p.recent)+1-recentProblems):], p.news)
}

// verdict returns an error if any frame failed.
func (p *problems) verdict() error {
	switch p.failedFrames {
	case 0:
		return nil
	case 1:
		return errors.New("a frame failed with the error above")
	default:
		return fmt.Errorf("%d frames failed with the errors above", p.failedFrames)
	}
}
