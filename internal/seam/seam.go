// Package seam is how the frame drives the two bridges. Their passes are kept out
// of the public API, so that passes and their order can change between releases.
package seam

import (
	"time"

	"github.com/tandem2d/tandem/internal/history"
)

// Counts is the work that one pass did.
type Counts struct {
	// Visited is the rows, records or graph passes looked at.
	Visited int
	// Sent is the records handed on, and Bytes their size.
	Sent, Bytes int
	// DrawCalls and GPUTime are a render backend's.
	DrawCalls int
	GPUTime   time.Duration
}

// Mirror is what both bridges can do between frames. Backend is a parameter so that
// neither bridge need import the other's driver.
type Mirror[Backend any] interface {
	SetFull(full bool)
	SetBackend(Backend) error
	Close() error
}

// Physics is the passes of the physics bridge. A fixed step propagates transforms and
// then calls Push, Apply, Step, WriteBack and Events, with no user code in between.
// A paused frame stops after Apply.
//
// What the bridge can contain goes to the world's error handler. A pass returns an
// error only if the backend cannot even be rebuilt.
type Physics[Backend any] interface {
	Mirror[Backend]
	// TimeTargets gives the kinematic targets set since its last call so many steps to be
	// reached in. Any other takes one. It needs propagated transforms, and sends nothing.
	TimeTargets(steps int) Counts
	// Push gathers what changed into a batch. If paused, bodies jump to their targets.
	Push(paused bool) Counts
	// Apply hands the backend that batch. If paused, it ends the contacts that edits have ruled out.
	Apply() (Counts, error)
	// Step sends the waiting forces, and advances the backend by dt seconds.
	Step(dt float64) (Counts, error)
	// WriteBack checks the step's results, and copies them to the components.
	WriteBack() (Counts, error)
	// Events sends those of package contact.
	Events() Counts
	// ShowTeleports has the kinematic bodies that the next push will teleport drawn at
	// their Transforms already. It comes before the propagation that precedes drawing.
	ShowTeleports()

	// NewHistory returns the owner of the bridge's past and of its backend's. It saves
	// and restores between frames, after the world's. A bridge has one at a time.
	NewHistory(depth int) history.Owner
	// Restored tells how the last restore went. It was inexact if the backend had to be
	// rebuilt, and has an error if even that failed. The rest has gone back in any case.
	Restored() (exact bool, err error)
}

// Render is the passes of the render bridge. A frame propagates transforms and then
// calls Push to Submit in order, without changing the world in between.
type Render[Backend any] interface {
	Mirror[Backend]
	BeginFrame(width, height int)
	SetAudit(audit bool)
	SkipPicture()
	BeginSimulate()
	EndSimulate()
	BeginStep()
	EndStep()
	NotePicture(slot int)
	BeginRepeat(slot int)
	EndRepeat()
	Push() Counts
	Upload() (Counts, error)
	Graph(width, height int) (Counts, error)
	Cull() Counts
	Draw() Counts
	Submit() (Counts, error)
}

// Timeline is the tools' way into a frame's history, between frames. States are numbered as they are saved.
type Timeline interface {
	// Keep starts a history of so many frames, or with 0 ends it. A game's own is left as it is.
	Keep(frames int)
	// Span returns the states that Seek can reach, the one that the run is at, and the size of the last save.
	Span() (first, now, last, bytes int)
	// SkipHalted keeps frames in which time stands still out of the history, or they would soon fill it.
	SkipHalted(skip bool)
	// Seek goes back to a state, or forward by repeating frames. It ends SkipHalted, and the next
	// frame that is saved drops the states after this one.
	Seek(state int) error
}
