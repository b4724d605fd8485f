//go:build cgo

package gltest_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMissingContextFailsWithAdvice(t *testing.T) {
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestContextIsCoreProfile$")
	child.Env = append(os.Environ(), "DISPLAY=")
	out, err := child.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "make test") || strings.Contains(string(out), "panic") {
		t.Errorf("error %v, output:\n%s", err, out)
	}
}
