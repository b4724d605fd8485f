package main

import (
	"flag"
	"fmt"
	"io"
	"strings"

	"github.com/tandem2d/tandem/internal/scenes"
)

const synopsis = `Usage:
  sandbox [flags]            run a scene in a window; F1 lists the keys, Escape quits
  sandbox profile [flags]    run without a window, print where the time goes
  sandbox list               scenes and backends in this build
`

func writeHelp(stdout io.Writer) error {
	var general, profiling strings.Builder
	new(options).flagSet().VisitAll(func(f *flag.Flag) {
		section := &general
		if isProfileFlag(f.Name) {
			section = &profiling
		}
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(section, "  %-18s  %s\n", "-"+f.Name+" "+value, usage)
	})
	_, err := fmt.Fprintf(stdout, "%s\nFlags:\n%s\nFlags of profile only:\n%s", synopsis, &general, &profiling)
	return err
}

func list(stdout io.Writer) error {
	var builtIn strings.Builder
	width := 0
	for _, s := range scenes.All() {
		width = max(width, len(s.Name))
	}
	for _, s := range scenes.All() {
		fmt.Fprintf(&builtIn, "  %-*s  %s (-n %d", width, s.Name, s.Summary, s.Defaults.N)
		if s.HasMoving {
			fmt.Fprintf(&builtIn, " -moving %d", s.Defaults.Moving)
		}
		builtIn.WriteString(")\n")
	}
	_, err := fmt.Fprintf(stdout, "Scenes (-scene):\n%s\nPhysics backends (-physics):\n%s\nRender backends (-render):\n%s",
		&builtIn, describeBackends(physicsBackends), describeBackends(renderBackends))
	return err
}
