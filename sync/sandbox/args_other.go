//go:build !js

package sandbox

import "os"

func commandLine(Config) []string { return os.Args[1:] }
