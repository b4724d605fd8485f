package sandbox

import (
	"errors"
	"fmt"
	"log"
)

// maxProblems bounds both the output and the memory of what has been said.
const maxProblems = 100

// problems prints what goes wrong while frames run, each message once. The run
// goes on: bad data is a warning, and a failed frame fails the run when it ends.
type problems struct {
	log          *log.Logger
	said         map[string]bool
	warnings     int
	failedFrames int

	// show, if set, puts a message on the HUD.
	show func(string)
}

func newProblems(log *log.Logger) *problems { return &problems{log: log, said: map[string]bool{}} }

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
		if p.log.Print(message); p.show != nil {
			p.show(message)
		}
	}
}

// outcome returns an error if any frame failed.
func (p *problems) outcome() error {
	switch p.failedFrames {
	case 0:
		return nil
	case 1:
		return errors.New("a frame failed with the error above")
	default:
		return fmt.Errorf("%d frames failed with the errors above", p.failedFrames)
	}
}
