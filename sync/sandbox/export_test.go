package sandbox

import (
	"context"
	"io"
)

// Dispatch runs a command line under a context of the test's own, in place of signals.
func Dispatch(ctx context.Context, args []string, stdout io.Writer) error {
	return newProgram(Config{}, stdout, io.Discard).dispatch(ctx, args)
}
