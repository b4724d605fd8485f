package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv("TANDEM_TEST_AS_SANDBOX") != "" {
		main()
	}
	m.Run()
}

func TestThePyramidRunsOnArcade(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), os.Args[0], "profile", "-scene", "pyramid", "-n", "10", "-frames", "5")
	cmd.Env = append(os.Environ(), "TANDEM_TEST_AS_SANDBOX=1")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "5 frames, physics arcade") {
		t.Errorf("%v\n%s", err, out)
	}
}
