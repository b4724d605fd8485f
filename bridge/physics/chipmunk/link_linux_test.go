//go:build chipmunk && cgo

package chipmunk_test

import (
	"os/exec"
	"testing"
)

func TestLinksStatically(t *testing.T) {
	run := exec.CommandContext(t.Context(), "go", "run", "-tags=chipmunk", "-ldflags=-linkmode=external -extldflags=-static", "./testdata/static")
	if out, err := run.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
