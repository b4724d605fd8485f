package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
)

// incompatibilities returns a line for each way in which the code at root breaks the listing.
func incompatibilities(root string, promised listing) (broken []string, err error) {
	stubs, err := os.MkdirTemp("", "api")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(stubs)) }()
	if err := promised.writeModule(stubs, root); err != nil {
		return nil, err
	}
	// Of the internal packages the listing has only the types that public ones hand out.
	before, err := load(stubs)
	if err != nil {
		return nil, err
	}
	now, err := load(root)
	if err != nil {
		return nil, err
	}
	for _, change := range apidiff.ModuleChanges(before, now).Changes {
		if !change.Compatible && !changesNothing(change.Message) {
			broken = append(broken, "- "+change.Message)
		}
	}
	usage, err := sandboxUsage(root)
	if err != nil {
		return nil, err
	}
	return append(broken, promised.missingFrom(usage)...), nil
}

// changesNothing spots apidiff's false alarm at a constraint such as interface{ *T; Self },
// which it finds changed into itself.
func changesNothing(line string) bool {
	_, change, _ := strings.Cut(line, ": changed from ")
	from, to, ok := strings.Cut(change, " to ")
	return ok && from == to && strings.Contains(from, "interface{")
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
}

func (l listing) missingFrom(usage []string) (missing []string) {
	for _, s := range l {
		for _, line := range lines(s.text) {
			if s.folder == sandbox && !slices.Contains(usage, line) {
				missing = append(missing, "- "+line+": removed or changed")
			}
		}
	}
	return missing
}

var functionLine = regexp.MustCompile(`(?m)^func .*`)

// writeModule makes the listing a module that compiles, with the requirements of the one at root.
func (l listing) writeModule(dir, root string) error {
	files := map[string]string{}
	for _, name := range []string{"go.mod", "go.sum"} {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			return err
		}
		files[name] = string(text)
	}
	for _, s := range l {
		if s.folder != sandbox {
			files[s.folder+"/api.go"] = functionLine.ReplaceAllString(s.text, "$0 { for {} }")
		}
	}
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			return err
		}
	}
	return nil
}
