// Package chipmunk is a physics backend on the system's Chipmunk2D 7. It allocates
// nothing in Go, and a step costs only what is awake.
//
// It needs cgo, the library (libchipmunk-dev on Debian) and a build tag:
//
//	go build -tags chipmunk
//
// In any other build [New] returns [ErrUnavailable].
//
// # Limits
//
// There is no continuous collision, so it lacks [driver.CapBullets], and a body
// that moves further in a step than it and a wall are thick can pass through.
// Speeds are not capped. Joints give under a heavy load more than Box2D's do;
// [WithIterations] stiffens them. A tall stack takes longer to fall asleep.
// In a static link the library keeps its own handler of assertions, so the one that
// rests on rounding, in its collision code, ends the process and is no error.
// The world is in C memory, which only Close frees.
//
// # How it drives the library
//
// A C shim takes a whole batch or step in one call, and probes read its tree from Go. Chipmunk does
// the collision detection, and the solving of contacts and joints. The shim calls
// those itself, through chipmunk_private.h, and makes no cpSpace: a space searches
// its arrays for each body that it removes or puts to sleep, never lets cargo sleep
// on a kinematic body, orders events by memory address, and prints a banner. So the
// shim keeps the pairs, the list of awake bodies and a bounding-box tree that knows
// the filters, and moves bodies after it accelerates them, as Box2D does.
//
// It is a [driver.Rewinder]. With a history, the shim copies each record before a call first
// changes it, so a profile shows the cost of saving under the step. A state takes about
// 1.5 KB for each awake box of a stack, and nothing for what sleeps.
//
// Chipmunk aborts on what it cannot handle, so every record is checked first, and a
// bad one is an error. Worlds share nothing, and may run on separate goroutines.
package chipmunk
