//go:build cgo && (linux || darwin || freebsd)

package reload

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
)

func buildIn(t *testing.T, dir string) (any, error) {
	t.Helper()
	b, err := newBuilder(dir)
	if err != nil {
		t.Fatal(err)
	}
	return b.build(t.Context(), "Answer")
}

func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantNoFiles(t *testing.T, dir string) {
	t.Helper()
	if left, err := os.ReadDir(dir); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}

func TestBuildTakesThePackageAsGoWouldAndLoadsItAnewEachTime(t *testing.T) {
	temp := t.TempDir()
	t.Chdir(t.TempDir())
	t.Setenv("TMPDIR", temp)
	t.Setenv("GOFLAGS", "-trimpath -tags=other")
	write(t, "my scripts/a.go", "\ufeff// Package game is not main.\r\npackage game\r\nimport _ \"embed\"\r\n//go:embed answer.txt\r\nvar Answer string\r\n")
	write(t, "my scripts/answer.txt", "42")
	for _, name := range []string{"a_test.go", ".#a.go", "_old.go", "a.go~", "a_windows.go", "nested/a.go"} {
		write(t, "my scripts/"+name, "not Go")
	}
	write(t, "my scripts/tagged.go", "//go:build other\n\npackage game\n\nvar Answer int")
	for range 2 {
		found, err := buildIn(t, "my scripts")
		if err != nil {
			t.Fatal(err)
		}
		answer := found.(*string)
		if *answer != "42" {
			t.Errorf("the answer is %q", *answer)
		}
		*answer = "the first build's variable"
	}
	wantNoFiles(t, temp)
}

func TestFailuresNameTheUsersFileAndLine(t *testing.T) {
	for name, c := range map[string]struct{ source, want string }{
		"type":   {"package game\n\nvar Answer int = missing\n", "code/a.go:3:18: undefined: missing"},
		"syntax": {"package game\n\nfunc {\n", "code/a.go:3:6: syntax error"},
		"empty":  {"", "code/a.go:1:"},
		"import": {"package game\n\nimport _ \"nowhere\"\n", "code/a.go:3:8: "},
		"init":   {"package game\n\nfunc init() {\n\tpanic(\"no\")\n}\n", "code/a.go:4: panic while initialising the scripts: no"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			write(t, "code/a.go", c.source)
			if _, err := buildIn(t, "code"); err == nil || !strings.HasPrefix(err.Error(), c.want) || errors.Is(err, ErrUnavailable) {
				t.Errorf("got %v; want %s", err, c.want)
			}
		})
	}
}

func TestAPanicInAnImportedPackageEndsLoadingButNotTheProgram(t *testing.T) {
	const child = "TANDEM_TEST_CHILD"
	if os.Getenv(child) == "" { // no later test in the process could load scripts
		t.Setenv(child, "1")
		program, err := os.Executable()
		must(t, err)
		output, err := exec.CommandContext(t.Context(), program, "-test.v", "-test.run=^"+t.Name()+"$").CombinedOutput()
		if err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Errorf("%v\n%s", err, output)
		}
		return
	}
	dir := t.TempDir()
	write(t, filepath.Join(dir, "a.go"), `package game; import _ "github.com/tandem2d/tandem/ecs/script/reload/testdata/faulty"`)
	for range 2 { // each with a builder of its own, as two calls of Load have
		if _, err := buildIn(t, dir); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "snap") {
			t.Errorf("got %v", err)
		}
	}
}

// buildWhile builds a variable Answer of 1, and holds the go command up until meanwhile has returned.
func buildWhile(ctx context.Context, t *testing.T, meanwhile func(file string)) (found any, err error) {
	t.Helper()
	file, temp := filepath.Join(t.TempDir(), "a.go"), t.TempDir()
	t.Setenv("TMPDIR", temp)
	write(t, file, "package game\nvar Answer = 1")
	b, err := newBuilder(filepath.Dir(file))
	must(t, err)
	gate := filepath.Join(t.TempDir(), "gate.sh")
	write(t, gate, `until [ -e "$0.open" ]; do sleep 0.01; done; exec "$@"`)
	b.flags = append(b.flags, "-toolexec=sh '"+gate+"'")
	var building sync.WaitGroup
	building.Go(func() { found, err = b.build(ctx, "Answer") })
	eventually(t, "the go command starts", func() bool {
		work, _ := filepath.Glob(filepath.Join(temp, "*", "go-build*"))
		return len(work) > 0
	})
	meanwhile(file)
	write(t, gate+".open", "")
	building.Wait()
	wantNoFiles(t, temp)
	return found, err
}

func TestCancelledBuildLeavesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := buildWhile(ctx, t, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestBuildOvertakenByASaveStartsAgain(t *testing.T) {
	found, err := buildWhile(t.Context(), t, func(file string) { write(t, file, "package game\nvar Answer = 2") })
	must(t, err)
	if answer := *found.(*int); answer != 2 {
		t.Errorf("the answer is %d", answer)
	}
}

func TestMissingSourceIsExplained(t *testing.T) {
	t.Setenv(sourceEnv, t.TempDir())
	if _, err := newBuilder("."); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), sourceEnv) {
		t.Errorf("got %v", err)
	}
}
