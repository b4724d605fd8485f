//go:build !linux

package atomicfile

import "io/fs"

func createDraft(name string, mode fs.FileMode) (draft, error) { return createNamedDraft(name, mode) }
