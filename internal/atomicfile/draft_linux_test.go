package atomicfile

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func TestBeingKilledHalfwayLeavesTheOldFileAndNothingElse(t *testing.T) {
	const victimEnv = "TANDEM_TEST_AS_VICTIM"
	if os.Getenv(victimEnv) != "" {
		t.Fatal(Write("a", func(file io.Writer) error {
			return errors.Join(fillNew(file), syscall.Kill(os.Getpid(), syscall.SIGKILL))
		}))
	}
	self, err := os.Executable()
	must(t, err)
	t.Chdir(t.TempDir())
	t.Setenv(victimEnv, "1")
	must(t, os.WriteFile("a", []byte("old"), 0o600))

	victim := exec.CommandContext(t.Context(), self, "-test.run", t.Name())
	if out, err := victim.CombinedOutput(); err == nil || err.Error() != "signal: killed" {
		t.Fatalf("%v\n%s", err, out)
	}
	wantContents(t, "a", "old")
	if probe, err := os.OpenFile(".", os.O_WRONLY|unix.O_TMPFILE, 0o600); err == nil { // some file systems have no nameless files
		must(t, probe.Close())
		wantFiles(t, "a")
	}
}
