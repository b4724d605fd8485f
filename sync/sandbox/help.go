package sandbox

import (
	"flag"
	"fmt"
	"strings"
)

const synopsis = `Usage:
  %[1]s [flags]            run a scene in a window; with the tools open, F1 lists the keys
  %[1]s profile [flags]    run without a window, print where the time goes
  %[1]s list               scenes and backends in this build
`

func (p *program) writeHelp() error {
	var general, profiling strings.Builder
	new(options).flagSet(p).VisitAll(func(f *flag.Flag) {
		section := &general
		if isProfileFlag(f.Name) {
			section = &profiling
		}
		value, usage := flag.UnquoteUsage(f)
		fmt.Fprintf(section, "  %-18s  %s\n", "-"+f.Name+" "+value, usage)
	})
	_, err := fmt.Fprintf(p.stdout, synopsis+"\nFlags:\n%s\nFlags of profile only:\n%s", p.config.Name, &general, &profiling)
	return err
}

func (p *program) list() error {
	var scenes strings.Builder
	width := 0
	for _, s := range p.config.Scenes {
		width = max(width, len(s.Name))
	}
	for _, s := range p.config.Scenes {
		var sizes []string
		if s.Defaults.N != 0 {
			sizes = append(sizes, fmt.Sprint("-n ", s.Defaults.N))
		}
		if s.Defaults.Moving != 0 {
			sizes = append(sizes, fmt.Sprint("-moving ", s.Defaults.Moving))
		}
		fmt.Fprintf(&scenes, "  %-*s  %s", width, s.Name, s.Summary)
		if sizes != nil {
			fmt.Fprintf(&scenes, " (%s)", strings.Join(sizes, " "))
		}
		scenes.WriteString("\n")
	}
	_, err := fmt.Fprintf(p.stdout, "Scenes (-scene):\n%s\nPhysics backends (-physics):\n%s\nRender backends (-render):\n%s",
		&scenes, describeBackends(p.physics), describeBackends(p.renderers))
	return err
}

func describeBackends[T any](table []backend[T]) string {
	var text strings.Builder
	width := 8
	for _, b := range table {
		width = max(width, len(b.name))
	}
	for _, b := range table {
		fmt.Fprintf(&text, "  %-*s  %s\n", width, b.name, b.summary)
	}
	return text.String()
}
