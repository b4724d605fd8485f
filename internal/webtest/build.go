package webtest

import (
	"bytes"
	"compress/gzip"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Build returns a new folder with a program as a user would build it.
func Build(tb testing.TB, pkg string) (dir string) {
	tb.Helper()
	dir = tb.TempDir()
	if out, err := exec.Command("go", "run", "github.com/tandem2d/tandem/cmd/web", "-o", dir, pkg).CombinedOutput(); err != nil {
		tb.Fatalf("%v\n%s", err, out)
	}
	return dir
}

// CheckSize fails if the files of a built folder come to more than so many millions of bytes, gzipped.
func CheckSize(tb testing.TB, dir string, megabytes float64) {
	tb.Helper()
	var packed bytes.Buffer
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		file, readErr := os.ReadFile(filepath.Join(dir, entry.Name()))
		packer := gzip.NewWriter(&packed)
		_, writeErr := packer.Write(file)
		err = errors.Join(err, readErr, writeErr, packer.Close())
	}
	if err != nil {
		tb.Fatal(err)
	}
	size := float64(packed.Len()) / 1e6
	if tb.Logf("the download is %.2f MB", size); size > megabytes {
		tb.Errorf("that is over %g MB; go build -ldflags=-dumpdep shows what links what", megabytes)
	}
}
