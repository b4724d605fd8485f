//go:build !chipmunk || !cgo

package main

import "github.com/tandem2d/tandem/sync/sandbox"

// engines adds none to the library's own.
func engines() []sandbox.Physics { return nil }
