// Sandbox runs Tandem's demo scenes and scene files, in a window or off screen,
// and shows where a frame's time goes.
//
//	sandbox [flags]            run a scene in a window
//	sandbox profile [flags]    run without a window, print where the time goes
//	sandbox list               scenes and backends in this build
//	sandbox -version           what this build is
//
// It exits with 0 on success, 1 on failure and 2 on wrong usage. The flags are
// in docs/sandbox.md, and `sandbox -h` lists them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"strings"
)

const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// run is the whole program. To open a window it must be on the main thread.
func run(args []string, stdout, stderr io.Writer) int {
	ctx, stop := untilInterrupted(stderr)
	defer stop()

	err := guard(func() error { return dispatch(ctx, args, stdout, stderr) })
	if err == nil {
		return exitSuccess
	}
	fmt.Fprintln(stderr, "sandbox:", err)
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}

// guard turns a panic into an error, unless GOTRACEBACK asks for Go's own report.
func guard(f func() error) (err error) {
	if os.Getenv("GOTRACEBACK") == "" {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("internal error: %v; please report it, with the output of a run under GOTRACEBACK=all", cause)
			}
		}()
	}
	return f()
}

func dispatch(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	command := ""
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		command, args = args[0], args[1:]
	}
	switch command {
	case "list":
		if len(args) > 0 {
			return usagef("list takes no arguments; run it as `sandbox list`")
		}
		return list(stdout)
	case "help":
		return writeHelp(stdout)
	case "version":
		return usagef("version is a flag; run `sandbox -version`")
	case "", "profile":
	default:
		return usagef("unknown command %q; the commands are profile, list and help. To run a scene, use -scene %s", command, command)
	}

	o, err := parseOptions(args, command == "profile", stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return writeHelp(stdout)
	case errors.Is(err, errVersion):
		return writeVersion(stdout)
	case err != nil:
		return err
	case o.profiling:
		return profileScene(ctx, o, stdout, stderr)
	default:
		return play(ctx, o, stderr)
	}
}

// usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }
