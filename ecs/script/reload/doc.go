// Package reload compiles a folder of Go scripts into the running program, and
// reloads scripts and other files when they are saved.
//
//	load scripts once           [Load]
//	and again on every save     [Watcher.Scripts]
//	reload a scene or a texture [Watcher.File]
//	put changes into effect     [Watcher.Apply], between frames
//
// The folder is an ordinary package, of any name, with this function:
//
//	func Classes(w *ecs.World) []script.Class
//
// So a finished game imports it and passes the result to [script.Register].
//
// Scripts are built as Go plugins. That takes Linux, macOS or FreeBSD, cgo, and the
// toolchain and source that the program was built from; without them the error
// wraps [ErrUnavailable]. If the source cannot be found, set TANDEM_SOURCE to its
// folder. Watching files needs none of this, and the package builds everywhere.
package reload
