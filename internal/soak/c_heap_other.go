//go:build !(chipmunk && cgo && linux)

package soak

// CHeap measures only in a build with Chipmunk, on Linux.
func CHeap() (bytes int, measured bool) { return 0, false }
