package main

import (
	"io"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/sync/sandbox"
)

func TestEveryEngineRunsAndBox2DIsTheDefault(t *testing.T) {
	flags := map[string]string{"box2d": "-workers=1"}
	for _, engine := range engines() {
		if engine.Open != nil {
			flags[engine.Name] = "-physics=" + engine.Name
		}
	}
	for name, flag := range flags {
		var stdout strings.Builder
		code := sandbox.Run(config(), []string{"profile", flag, "-n", "10", "-warmup", "0", "-frames", "3"}, &stdout, io.Discard)
		if title, _, _ := strings.Cut(stdout.String(), "\n"); code != 0 || !strings.HasPrefix(title, "showcase") || !strings.Contains(title, "physics "+name) {
			t.Errorf("%s: exit code %d, and the title %q", flag, code, title)
		}
	}
}
