//go:build unix

package sandbox_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tandem2d/tandem/sync/sandbox"
)

// running is a sandbox on dropScene in a process of its own, without a display.
type running struct {
	*exec.Cmd
	t      *testing.T
	stderr *bufio.Reader
	stdout strings.Builder
}

func startRunning(t *testing.T, args ...string) *running {
	t.Helper()
	r := &running{Cmd: process(t, []string{"DISPLAY="}, append(args, "-headless", "-scene", dropScene, "-size", "16x9")...), t: t}
	r.Stdout = &r.stdout
	stderr, err := r.StderrPipe()
	if err = errors.Join(err, r.Start()); err != nil {
		t.Fatal(err)
	}
	r.stderr = bufio.NewReader(stderr)
	stuck := time.AfterFunc(2*time.Minute, func() { _ = r.Process.Signal(syscall.SIGQUIT) }) // which prints where
	t.Cleanup(func() { stuck.Stop() })
	return r
}

func (r *running) wantLine(text string) {
	r.t.Helper()
	if line, _ := r.stderr.ReadString('\n'); !strings.Contains(line, text) {
		rest, _ := io.ReadAll(r.stderr)
		r.t.Fatalf("want a line with %q, got:\n%s%s", text, line, rest)
	}
}

func (r *running) send(sent os.Signal) {
	r.t.Helper()
	if err := r.Process.Signal(sent); err != nil {
		r.t.Fatal(err)
	}
}

func (r *running) wantExit(code int, text string) {
	r.t.Helper()
	rest, _ := io.ReadAll(r.stderr)
	if err := r.Wait(); r.ProcessState.ExitCode() != code {
		r.t.Fatalf("it ended with %v, want exit code %d\n%s", err, code, rest)
	}
	wantText(r.t, string(rest), text)
}

func wantDropSceneIn(t *testing.T, saved string) {
	t.Helper()
	if at := boxPosition(readWorld(t, saved)); at.X < 1.9 || at.X > 2.1 {
		t.Errorf("the box was saved at %v", at)
	}
}

func TestInterruptExitsCleanlyAndSaves(t *testing.T) {
	for _, sent := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		// The sandbox would inherit the SIGHUP that nohup(1) ignores, but not one that is caught.
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, sent)
		saved, picture := tempFile(t, "world.json"), tempFile(t, "last.png")
		r := startRunning(t, "-save", saved, "-screenshot", picture)
		r.wantLine("until Ctrl-C")
		signal.Stop(caught)
		r.send(sent)
		r.wantExit(exitSuccess, "wrote "+saved)
		wantDropSceneIn(t, saved)
		readPicture(t, picture)
	}
}

func TestAnInterruptedProfileReportsAndSaves(t *testing.T) {
	saved, started := tempFile(t, "world.json"), tempFile(t, "cpu.pprof")
	r := startRunning(t, "profile", "-frames", "2000000000", "-save", saved, "-cpuprofile", started)
	eventually(t, "the counted frames", func() bool {
		_, err := os.Stat(started)
		return err == nil
	})
	r.send(os.Interrupt)
	r.wantExit(exitSuccess, "interrupted")
	wantText(t, r.stdout.String(), "3 entities")
	wantDropSceneIn(t, saved)
}

func TestAnInterruptBeforeTheFirstFrameStillSaves(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	for _, command := range []string{"-frames 2000000000", "profile -json", "profile -json -compare -html " + os.DevNull} {
		var stdout strings.Builder
		saved := tempFile(t, "world.json")
		args := append(strings.Fields(command), "-headless", "-scene", dropScene, "-size", "16x9", "-save", saved)
		if err := sandbox.Dispatch(ctx, args, &stdout); err != nil {
			t.Fatalf("sandbox %s: %v", command, err)
		}
		if args[0] == "profile" && !json.Valid([]byte(stdout.String())) {
			t.Errorf("sandbox %s printed:\n%s", command, &stdout)
		}
		wantDropSceneIn(t, saved)
	}
}

// interruptTwiceWhileSaving saves to a pipe, which holds the save up until it is read.
func interruptTwiceWhileSaving(t *testing.T, grace time.Duration) (r *running, pipe string) {
	t.Helper()
	pipe = tempFile(t, "world.json")
	if out, err := exec.CommandContext(t.Context(), "mkfifo", pipe).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv(graceEnv, grace.String())
	r = startRunning(t, "-save", pipe)
	r.wantLine("until Ctrl-C")
	r.send(os.Interrupt)
	r.send(syscall.SIGTERM) // two of one kind might arrive as one
	r.wantLine("finishing")
	return r, pipe
}

func TestASecondInterruptLetsTheSaveFinish(t *testing.T) {
	r, pipe := interruptTwiceWhileSaving(t, time.Hour)
	if saved := readText(t, pipe); !json.Valid([]byte(saved)) || !strings.Contains(saved, `"box"`) {
		t.Errorf("it saved:\n%s", saved)
	}
	r.wantExit(exitSuccess, "wrote")
}

func TestASecondInterruptEndsARunThatIsStuck(t *testing.T) {
	r, _ := interruptTwiceWhileSaving(t, time.Millisecond)
	r.wantExit(exitFailure, "gave up")
}
