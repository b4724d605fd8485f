package ebiten_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestAGameKeepsItsLoopAndDrawsOverAndUnder(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env = append(os.Environ(), ownLoopEnv+"=1")
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "before Ebitengine's loop starts") || !strings.Contains(string(out), "outside Main") {
		t.Errorf("the game ended with %v, want no error, and advice on the two calls that came too early:\n%s", err, out)
	}
}
