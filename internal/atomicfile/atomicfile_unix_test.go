//go:build unix

package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fillNew(file io.Writer) error {
	_, err := io.WriteString(file, "new")
	return err
}

// withEachDraft runs test in an empty folder, with this system's drafts and with the portable ones.
func withEachDraft(t *testing.T, test func(*testing.T, creator)) {
	t.Helper()
	for name, create := range map[string]creator{"native": createDraft, "named": createNamedDraft} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			test(t, create)
		})
	}
}

func wantContents(t *testing.T, name, want string) {
	t.Helper()
	if got, err := os.ReadFile(name); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func wantFiles(t *testing.T, want ...string) {
	t.Helper()
	if got, err := filepath.Glob("*"); err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %v (%v), want %v", got, err, want)
	}
}

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	withEachDraft(t, func(t *testing.T, create creator) {
		must(t, os.WriteFile("a", []byte("old"), 0o600))
		for _, name := range []string{"a", "b"} {
			err := write(name, func(file io.Writer) error { return errors.Join(fillNew(file), syscall.ENOSPC) }, create)
			if !errors.Is(err, syscall.ENOSPC) {
				t.Errorf("got %v", err)
			}
		}
		wantContents(t, "a", "old")
		wantFiles(t, "a")
	})
}

func TestAFailedRenameLeavesNoDraft(t *testing.T) {
	withEachDraft(t, func(t *testing.T, create creator) {
		if write("a", func(io.Writer) error { return os.Mkdir("a", 0o700) }, create) == nil {
			t.Error("a folder was replaced")
		}
		wantFiles(t, "a")
	})
}

func TestAnOldFileKeepsItsModeAndANewOneObeysTheUmask(t *testing.T) {
	withEachDraft(t, func(t *testing.T, create creator) {
		defer syscall.Umask(syscall.Umask(0o027))
		must(t, errors.Join(os.WriteFile("old", nil, 0o600), os.Chmod("old", 0o664)))
		for name, want := range map[string]fs.FileMode{"old": 0o664, "new": 0o640} {
			must(t, write(name, fillNew, create))
			info, err := os.Stat(name)
			must(t, err)
			if info.Mode() != want {
				t.Errorf("the %s file has mode %v, want %v", name, info.Mode(), want)
			}
		}
		wantFiles(t, "new", "old")
	})
}

func TestLinksAreFollowedEvenToAFileThatIsNotThereYet(t *testing.T) {
	withEachDraft(t, func(t *testing.T, create creator) {
		must(t, errors.Join(os.MkdirAll("deep/er", 0o700), os.Symlink("deep/er", "folder"),
			os.Symlink("../target", "deep/er/link"), os.Symlink("folder/link", "first")))
		must(t, write("first", fillNew, create))
		wantContents(t, "deep/target", "new")
		wantFiles(t, "deep", "first", "folder")
	})
}

func TestAnErrorNamesTheFileAndNotTheDraft(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	for name, cause := range map[string]error{"absent/a": syscall.ENOENT, "loop": syscall.ELOOP, ".": syscall.EISDIR} {
		if err, want := Write(name, fillNew), "save "+name+": "+cause.Error(); !errors.Is(err, cause) || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	wantFiles(t, "loop")
}
