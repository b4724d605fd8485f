//go:build unix

package atomicfile

import (
	"errors"
	"fmt"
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
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("old"), 0o600))
	for _, name := range []string{"a", "b"} {
		err := Write(name, func(file io.Writer) error { return errors.Join(fillNew(file), syscall.ENOSPC) })
		if !errors.Is(err, syscall.ENOSPC) {
			t.Errorf("got %v", err)
		}
	}
	wantContents(t, "a", "old")
	wantFiles(t, "a")
}

func TestAFailedRenameLeavesNoDraft(t *testing.T) {
	t.Chdir(t.TempDir())
	if Write("a", func(io.Writer) error { return os.Mkdir("a", 0o700) }) == nil {
		t.Error("a folder was replaced")
	}
	wantFiles(t, "a")
}

func TestAnOldFileKeepsItsModeAndANewOneObeysTheUmask(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o027))
	must(t, errors.Join(os.WriteFile("old", nil, 0o600), os.Chmod("old", 0o664)))
	for name, want := range map[string]fs.FileMode{"old": 0o664, "new": 0o640} {
		must(t, Write(name, fillNew))
		info, err := os.Stat(name)
		must(t, err)
		if info.Mode() != want {
			t.Errorf("the %s file has mode %v, want %v", name, info.Mode(), want)
		}
	}
	wantFiles(t, "new", "old")
}

func TestLinksAreFollowedEvenToAFileThatIsNotThereYet(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.MkdirAll("deep/er", 0o700), os.Symlink("deep/er", "folder"),
		os.Symlink("../target", "deep/er/link"), os.Symlink("folder/link", "first")))
	must(t, Write("first", fillNew))
	wantContents(t, "deep/target", "new")
	wantFiles(t, "deep", "first", "folder")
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

func TestTheOldFileStaysUntilTheNewOneIsComplete(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("a", []byte("old"), 0o600))
	must(t, Write("a", func(file io.Writer) error {
		_, err := file.Write(make([]byte, 1<<16))
		wantContents(t, "a", "old")
		return err
	}))
}

func TestAReadOnlyFileIsRefusedEvenForRoot(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, errors.Join(os.WriteFile("a", []byte("old"), 0o400), os.Symlink("a", "link")))
	for _, err := range []error{Write("a", fillNew), Write("link", fillNew), Stream("a", fillNew)} {
		if !errors.Is(err, fs.ErrPermission) {
			t.Errorf("got %v", err)
		}
	}
	wantContents(t, "a", "old")
	wantFiles(t, "a", "link")
}

func TestADescriptorIsAppendedTo(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.OpenFile("log", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(t, err)
	descriptor := fmt.Sprint("/dev/fd/", log.Fd())
	must(t, errors.Join(fillNew(log), Write(descriptor, fillNew), Stream(descriptor, fillNew), fillNew(log), log.Close()))
	wantContents(t, "log", "newnewnewnew")
}
