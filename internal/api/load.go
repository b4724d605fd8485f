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

	"golang.org/x/exp/apidiff"
)

// runGo returns what the go command prints in dir. Every machine must see the same code, and with cgo
// that is the real OpenGL backend and not its stand-in.
func runGo(dir string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(cmd.Environ(), "CGO_ENABLED=1", "GOWORK=off", "GOFLAGS=-buildvcs=false")
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", cmd, err, &stderr)
	}
	return string(out), nil
}

// load returns the module at root, with all its packages but the commands.
func load(root string) (*apidiff.Module, error) {
	name, err := runGo(root, "list", "-m")
	if err != nil {
		return nil, err
	}
	module := &apidiff.Module{Path: strings.TrimSpace(name)}
	libraries, err := runGo(root, "list", "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	table, err := runGo(root, append([]string{"list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, lines(libraries)...)...)
	if err != nil {
		return nil, err
	}
	exportFiles := map[string]string{}
	for _, line := range lines(table) {
		path, file, _ := strings.Cut(line, " ")
		exportFiles[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exportFiles[path]) })
	for _, path := range lines(libraries) {
		pkg, err := compiled.Import(path)
		if err != nil {
			return nil, err
		}
		module.Packages = append(module.Packages, pkg)
	}
	return module, nil
}

// loadPublic returns the module's path and the packages that it promises.
func loadPublic(root string) (path string, public []*types.Package, err error) {
	module, err := load(root)
	if err != nil {
		return "", nil, err
	}
	return module.Path, slices.DeleteFunc(module.Packages, func(pkg *types.Package) bool {
		return !isPromised(strings.TrimPrefix(pkg.Path(), module.Path+"/"))
	}), nil
}

func isPromised(folder string) bool {
	parts := strings.Split(folder, "/")
	return !slices.Contains(parts, "internal") && !slices.Contains([]string{"cmd", "docs", "examples"}, parts[0])
}
