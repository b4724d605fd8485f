// Sandbox runs Tandem's demo scenes, scene files and maps, in a window or off screen,
// and shows where a frame's time goes.
//
//	sandbox [flags]            run a scene in a window
//	sandbox profile [flags]    run without a window, print where the time goes
//	sandbox list               scenes and backends in this build
//	sandbox -version           what this build is
//
// It exits with 0 on success, 1 on failure and 2 on wrong usage. The flags are
// in docs/sandbox.md, and `sandbox -h` lists them.
package main

import (
	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

func main() { sandbox.Main(sandbox.Config{Scenes: stock.Scenes()}) }
