package plumbing

import (
	"os"
	"path"
	"path/filepath"
)

// FileKey returns the same string for the spellings of one file's name, so that a cache loads it once.
func FileKey(name string) string {
	if filepath.IsAbs(name) {
		if here, err := os.Getwd(); err == nil {
			if relative, err := filepath.Rel(here, name); err == nil {
				name = relative
			}
		}
	}
	return path.Clean(filepath.ToSlash(name))
}
