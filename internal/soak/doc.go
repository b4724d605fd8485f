// Package soak plays random games through package sync, for as long as it is asked to.
// In every frame its tests hold what the backends have against the components, and
// they fail if memory, GL objects or goroutines grow. Others play the same game
// while backends and the game's own code fail at random.
//
//	go test -tags chipmunk ./internal/soak -run Soak -timeout 0 -v -frames 100000 -seed 7
//
// A failure names its seed and frame, and the same seed and -frames repeat it.
package soak
