//go:build !cgo && !js

package sandbox

const hasWindow = false
