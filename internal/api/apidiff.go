package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// apidiffVersion is of golang.org/x/exp. Raise it when a new Go is too new for it.
const apidiffVersion = "v0.0.0-20261121134650-e1094eeca1b5"

// installAPIDiff returns the path of apidiff. It is built apart, and once, to keep its dependencies out of go.mod.
func installAPIDiff(root string) (string, error) {
	dir, err := filepath.Abs(filepath.Join(root, ".cache", "apidiff-"+apidiffVersion+"-"+runtime.Version()))
	if err != nil {
		return "", err
	}
	if program, err := exec.LookPath(filepath.Join(dir, "apidiff")); err == nil {
		return program, nil
	}
	install := exec.Command("go", "install", "golang.org/x/exp/cmd/apidiff@"+apidiffVersion)
	install.Env = append(os.Environ(), "GOBIN="+dir)
	if out, err := install.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%s: %w\n%s", install, err, out)
	}
	return filepath.Join(dir, "apidiff"), nil
}
