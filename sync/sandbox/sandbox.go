// Package sandbox is Tandem's sandbox as a library. A program passes [Main] its own scenes,
// components, scripts and backends, and has every command, flag and key of cmd/sandbox:
//
//	game [flags]            run a scene in a window, or off screen
//	game profile [flags]    run without a window, print where the time goes
//	game list               scenes and backends in this build
//
// Package stock has Tandem's own scenes, to try a backend on. The flags are in docs/sandbox.md.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"strings"

	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
	renderdriver "github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/sync"
)

const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

// Main runs the program's command line, which in a browser is the query string, and exits.
// Call it from func main.
func Main(config Config) { os.Exit(Run(config, commandLine(config), os.Stdout, os.Stderr)) }

// Run is [Main] for given arguments, as a test needs. It returns the exit code: 0 for success,
// 1 for failure and 2 for wrong usage. To open a window it must be on the main goroutine.
func Run(config Config, args []string, stdout, stderr io.Writer) int {
	p := newProgram(config, stdout, stderr)
	ctx, stop := untilInterrupted(p.log)
	defer stop()
	ctx, p.quit = context.WithCancel(ctx)
	defer p.quit()

	err := guard(func() error { return p.dispatch(ctx, args) })
	if err == nil {
		return exitSuccess
	}
	p.log.Print(err)
	if errors.As(err, new(usageError)) {
		return exitUsage
	}
	return exitFailure
}

// program is what every command has: the configuration with its defaults, and the two outputs.
type program struct {
	config    Config
	physics   []backend[physicsdriver.Backend]
	renderers []backend[renderdriver.Backend]
	stdout    io.Writer
	log       *log.Logger // to standard error, after the program's name
	// quit ends the run as an interrupt does.
	quit func()
}

func newProgram(config Config, stdout, stderr io.Writer) *program {
	config.Name = cmp.Or(config.Name, "sandbox")
	if config.Registry == nil {
		config.Registry = sync.NewRegistry()
	}
	registerOptional(config.Registry)
	if config.OpenAudio == nil {
		config.OpenAudio = openSpeakers
	}
	return &program{config: config, physics: physicsTable(&config), renderers: rendererTable(&config), stdout: stdout, log: log.New(stderr, config.Name+": ", 0)}
}

// check finds the mistakes in the configuration.
func (p *program) check() error {
	seen := map[string]bool{}
	for i, s := range p.config.Scenes {
		if s.Name == "" || s.Build == nil || seen[s.Name] {
			return fmt.Errorf("sandbox.Config.Scenes[%d] %q needs a name of its own and a Build", i, s.Name)
		}
		seen[s.Name] = true
	}
	return cmp.Or(checkBackends("Physics", p.physics), checkBackends("Renderers", p.renderers))
}

// guard turns a panic into an error, unless GOTRACEBACK asks for Go's own report.
func guard(f func() error) (err error) {
	if os.Getenv("GOTRACEBACK") == "" {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("panic: %v; a run under GOTRACEBACK=all shows where", cause)
			}
		}()
	}
	return f()
}

func (p *program) dispatch(ctx context.Context, args []string) error {
	if err := p.check(); err != nil {
		return err
	}
	command := ""
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		command, args = args[0], args[1:]
	}
	switch command {
	case "list":
		if len(args) > 0 {
			return usagef("list takes no arguments; run it as `%s list`", p.config.Name)
		}
		return p.list()
	case "help":
		return p.writeHelp()
	case "version":
		return usagef("version is a flag; run `%s -version`", p.config.Name)
	case "", "profile":
	default:
		return usagef("unknown command %q; the commands are profile, list and help. To run a scene, use -scene %s", command, command)
	}

	o, err := parseOptions(p, args, command == "profile")
	switch {
	case errors.Is(err, flag.ErrHelp):
		return p.writeHelp()
	case errors.Is(err, errVersion):
		return p.writeVersion()
	case err != nil:
		return err
	}
	run := p.play
	if o.profiling {
		run = p.profile
	}
	if host := p.hostFor(o); host != nil { // which may call it on another goroutine
		return host.around(func() error { return guard(func() error { return run(ctx, o) }) })
	}
	return run(ctx, o)
}

// usageError is a mistake on the command line.
type usageError string

func (e usageError) Error() string { return string(e) }

func usagef(format string, args ...any) error { return usageError(fmt.Sprintf(format, args...)) }
