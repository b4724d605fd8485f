// Package repotest checks the repository itself: that the docs match the code,
// that imports follow the layout, and that the set-up script does as it says.
package repotest

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

const root = "../.."

var repo = os.DirFS(root)

// goFiles returns the text of every Go file that the go tool sees, by path.
func goFiles(t *testing.T, fsys fs.FS) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.ContainsAny(entry.Name()[:1], "._")):
			return fs.SkipDir
		case path.Ext(name) == ".go":
			files[name] = read(t, fsys, name)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func read(t *testing.T, fsys fs.FS, name string) string {
	t.Helper()
	text, err := fs.ReadFile(fsys, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// sampleRepo is a repository with the given files, to show that a check bites.
func sampleRepo(files map[string]string) fs.FS {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return fsys
}

// wantProblems checks that there is one problem for each of the sorted prefixes.
func wantProblems(t *testing.T, problems []string, prefixes ...string) {
	t.Helper()
	slices.Sort(problems)
	if !slices.EqualFunc(problems, prefixes, strings.HasPrefix) {
		t.Errorf("found %d problems, want %d:\n%s", len(problems), len(prefixes), strings.Join(problems, "\n"))
	}
}
