package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestGeneratedKernelsAreCurrent(t *testing.T) {
	for name, want := range files() {
		got, err := os.ReadFile(filepath.Join("..", name))
		if err != nil || strings.ReplaceAll(string(got), "\r", "") != want {
			t.Errorf("%s is out of date (%v); run go generate ./bridge/physics/box2d/...", name, err)
		}
	}
}
