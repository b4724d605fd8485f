package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const repo = "../.."

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, root, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	must(t, err)
	return string(text)
}

func TestTheCodeKeepsItsPromisesAndTheListingIsCurrent(t *testing.T) {
	// The test cache knows only of the folders that this process opens itself.
	must(t, filepath.WalkDir(repo, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	}))
	must(t, check(repo))
	current, err := list(repo)
	must(t, err)
	if diff := cmp.Diff(lines(read(t, repo, listingFile)), lines(current.String())); diff != "" {
		t.Errorf("%s is out of date; run `make api`:\n%s", listingFile, diff)
	}
}

// sample is a copy of the module in testdata, to be edited.
type sample struct {
	t    *testing.T
	root string
}

func newSample(t *testing.T) sample {
	t.Helper()
	s := sample{t, t.TempDir()}
	must(t, os.CopyFS(s.root, os.DirFS("testdata/sample")))
	for name, text := range map[string]string{"go.mod": "module example.com/sample\n\ngo 1.26\n", "go.sum": ""} {
		must(t, os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o600))
	}
	return s
}

func (s sample) replace(name string, oldAndNew ...string) {
	s.t.Helper()
	text := strings.NewReplacer(oldAndNew...).Replace(read(s.t, s.root, name))
	must(s.t, os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o600))
}

func TestAnIncompatibleChangeIsRefused(t *testing.T) {
	s := newSample(t)
	before := read(t, s.root, listingFile)
	s.replace("shape/shape.go",
		"func Unit(", "func unit(",
		"Scale(by float64)", "Scale(by float32)",
		"First() (first T, ok bool)", "First() (first T)",
		"Of[T Sized](all ...T)", "Of[T Sized](all []T)",
		"Make[T any,", "Make[T comparable,",
		"Key T", "key T",
		"1.0 / 3", "0.333",
		"id int", "id []int",
		"Area() float64 }", "Area() float64; Name() string }",
		"func (base) Promoted", "func (base) promoted")
	s.replace("internal/hidden/hidden.go", "Leaked", "leaked")
	s.replace("cmd/sandbox/main.go", "-scene NAME", "-level NAME", "-json  ", "-json F")
	must(t, os.RemoveAll(filepath.Join(s.root, "gone")))

	err := update(s.root)
	for _, want := range []string{
		"Unit: removed", "Scale: changed", "Third: value changed", "Box: old is comparable", "Sized.Name: added",
		"First: changed", "Of: changed", "Make: changed", "Key: removed",
		"Promoted", "Leaked: removed", "sample/gone: removed", "sandbox -scene VALUE", "sandbox profile -json",
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q is missing from: %v", want, err)
		}
	}
	if read(t, s.root, listingFile) != before {
		t.Error("the listing was rewritten")
	}
}

func TestAnAdditionIsListedAndThePrivatePartsAreNot(t *testing.T) {
	s := newSample(t)
	want := strings.Replace(read(t, s.root, listingFile), "func Unit() Box\n", "func Unit() Box\nfunc Zero() Box\n", 1)
	s.replace("shape/shape.go", "func Unit(", "func Zero() Box { return Box{} }\nfunc Unit(", "id int", "key, serial string")
	s.replace("internal/hidden/hidden.go", "Unused", "Renamed")
	must(t, update(s.root))
	if diff := cmp.Diff(want, read(t, s.root, listingFile)); diff != "" {
		t.Error(diff)
	}
}

func TestDeletingTheListingDoesNotResetIt(t *testing.T) {
	s := newSample(t)
	must(t, os.Remove(filepath.Join(s.root, listingFile)))
	if err := update(s.root); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}
