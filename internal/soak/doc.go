// Package soak plays random games through package sync, for as long as it is asked to.
// The games have bodies, sprites, tile layers, levels, sound, and textures that load in the background.
// In every frame its tests hold what the backends have against the components, and they fail if
// memory, GL objects or goroutines grow. Some pictures of OpenGL and Ebitengine are held against
// those of soft. One game with a history goes back now and then, tries other futures, and must repeat
// the first to the bit. One is played in dirty and in full mode, which must give the same states,
// pictures and samples. Others go on while backends and the game's own code fail at random.
//
//	go test -tags chipmunk ./internal/soak -run Soak -timeout 0 -v -frames 100000 -seed 7
//
// A failure names its seed and frame, and the same seed and -frames repeat it. Only the
// number of pictures on a loading screen varies, and with it the frame in which an idle texture is freed.
// With -explain, a desync also shows which components differ.
package soak
