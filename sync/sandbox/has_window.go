//go:build cgo || js

package sandbox

// hasWindow says that package window can open one in this build.
const hasWindow = true
