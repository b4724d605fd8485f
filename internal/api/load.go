package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// output runs a program in dir. Every machine must see the same code, and with cgo
// that is the real OpenGL backend and not its stand-in.
func output(dir, program string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=1", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(out), nil
}

func modulePath(root string) (string, error) {
	module, err := output(root, "go", "list", "-m")
	return strings.TrimSpace(module), err
}

// loadPublic returns the module's path and the packages that it promises.
func loadPublic(root string) (module string, public []*types.Package, err error) {
	if module, err = modulePath(root); err != nil {
		return "", nil, err
	}
	table, err := output(root, "go", "list", "-export", "-deps", "-f", "{{if .GoFiles}}{{.ImportPath}} {{.Export}}{{end}}", "./...")
	if err != nil {
		return "", nil, err
	}
	exportFiles := map[string]string{}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) })
	for line := range strings.Lines(table) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		exportFiles[path] = file
		if folder, ours := strings.CutPrefix(path, module+"/"); ours && isPromised(folder) {
			pkg, err := compiled.Import(path)
			if err != nil {
				return "", nil, err
			}
			public = append(public, pkg)
		}
	}
	return module, public, nil
}

func isPromised(folder string) bool {
	parts := strings.Split(folder, "/")
	return !slices.Contains(parts, "internal") && !slices.Contains([]string{"cmd", "docs", "examples"}, parts[0])
}
