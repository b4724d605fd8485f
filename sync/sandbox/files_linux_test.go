package sandbox_test

import (
	"errors"
	"os"
	"strings"
	"testing"
)

func profileDrop(args ...string) []string {
	return append([]string{"profile", "-scene", dropScene, "-size", "16x9", "-warmup", "0", "-frames", "1"}, args...)
}

func TestAnOutputThatCannotBeWrittenFailsTheRun(t *testing.T) {
	readOnly := tempFile(t, "kept")
	if err := os.WriteFile(readOnly, []byte("old"), 0o400); err != nil {
		t.Fatal(err)
	}
	for _, flag := range []string{"-save", "-screenshot", "-html", "-trace", "-cpuprofile"} {
		for path, cause := range map[string]string{"/dev/full": "no space left", readOnly: "is read-only"} {
			got := runSandbox(profileDrop(flag, path)...)
			if got.code != exitFailure || strings.Contains(got.stderr, "wrote") || readText(t, readOnly) != "old" {
				t.Errorf("%s %s: exit code %d\n%s", flag, path, got.code, got.stderr)
			}
			wantText(t, got.stderr, flag+": ", cause)
		}
	}
}

func TestAReportThatNobodyReadsFailsTheRun(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err = errors.Join(err, reader.Close()); err != nil {
		t.Fatal(err)
	}
	cmd := process(t, nil, profileDrop("-json")...)
	cmd.Stdout = writer
	if err := errors.Join(cmd.Run(), writer.Close()); cmd.ProcessState.ExitCode() != exitFailure {
		t.Errorf("it ended with %v", err)
	}
}

func TestSavingToStandardOutputAddsToTheLog(t *testing.T) {
	log, err := os.Create(tempFile(t, "log"))
	if err != nil {
		t.Fatal(err)
	}
	cmd := process(t, nil, "-headless", "-scene", dropScene, "-size", "16x9", "-frames", "1", "-save", "/dev/stdout")
	cmd.Stdout, cmd.Stderr = log, log
	_, err = log.WriteString("earlier\n")
	if err := errors.Join(err, cmd.Run(), log.Close()); err != nil {
		t.Fatal(err)
	}
	wantText(t, readText(t, log.Name()), "earlier\n{\n", `"box"`, "\n}\nsandbox: wrote /dev/stdout\n")
}

func TestRecordingLeavesASceneFromAPipeToItsLoader(t *testing.T) {
	cmd := process(t, nil, "-headless", "-render", "null", "-scene", "/dev/stdin", "-frames", "1", "-record", tempFile(t, "run.rec"))
	cmd.Stdin = strings.NewReader(readText(t, dropScene))
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}
