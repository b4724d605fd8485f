package sandbox

import (
	"context"
	"io"
	"time"
)

// Dispatch runs a command line under a context of the test's own, in place of signals.
func Dispatch(ctx context.Context, args []string, stdout io.Writer) error {
	return newProgram(Config{}, stdout, io.Discard).dispatch(ctx, args)
}

// SetGrace sets how long the process may go on after a second interrupt.
func SetGrace(d time.Duration) { grace = d }

// Engines returns the names of the built-in physics backends, which a build tag adds to.
func Engines() []string { return names(physicsTable(&Config{}), true) }
