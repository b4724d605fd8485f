// Package soak plays random games through package sync, for as long as it is asked to.
// In every frame its tests hold what the backends have against the components, and
// they fail if memory, GL objects or goroutines grow. One with a history goes back now and
// then, tries other futures, and must repeat the first to the bit. Others play
// the same game while backends and the game's own code fail at random.
//
//	go test -tags chipmunk ./internal/soak -run Soak -timeout 0 -v -frames 100000 -seed 7
//
// A failure names its seed and frame, and the same seed and -frames repeat it.
// With -explain, a desync also shows which components differ.
package soak
