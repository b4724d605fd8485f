package driver

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"time"
)

// Backend draws frames. Its methods are called from one goroutine. It neither
// changes its arguments nor keeps any of their memory once a call returns.
type Backend interface {
	// Info describes the backend. The answer never changes.
	Info() Info

	// Upload changes what the backend retains. It may be called any number of
	// times between frames, for instance once more to create targets.
	//
	// A batch that is malformed or beyond the Limits is refused whole. An effect
	// that does not compile is left out and the rest is applied; the error then
	// joins one [*EffectError] for each such effect.
	Upload(*Batch) (Stats, error)

	// Submit draws one frame. It refuses one that is beyond the Limits, or names a
	// row, texture or effect that does not exist. After an error the picture is
	// unspecified, and the backend is still usable.
	Submit(*Frame) (Stats, error)

	// ReadPixels returns a new copy of a texture, or of the [Screen] as the last
	// Submit left it, top row first. It needs [CapReadPixels].
	ReadPixels(TextureID) (*image.RGBA, error)

	// Close frees all that the backend holds. A second Close does nothing, and
	// other calls after Close may fail.
	Close() error
}

// ErrClosed is what a backend may answer after Close.
var ErrClosed = errors.New("the backend is closed")

// Restorer is a [Backend] whose device can be lost, as a browser's can. Until it is restored,
// it accepts all calls and draws nothing.
type Restorer interface {
	// Restore is called before every picture. If a lost device is back, it starts on it as a
	// new backend would, and reports that it is empty. The caller then sends everything again.
	Restore() (emptied bool, err error)
}

// Info describes a backend.
type Info struct {
	// Name is short and lower case, such as "opengl".
	Name string
	// Device says what does the drawing, for reports. It may be empty.
	Device       string
	Capabilities Capability
	Limits       Limits
}

// Limits are the largest sizes that a backend accepts. Zero means no limit.
type Limits struct {
	// Instances bounds the retained table and, apart from it, a frame's transient one.
	Instances int
	// Points does the same for the two point tables.
	Points int
	// TextureSize bounds the width and height of a texture and of the screen.
	TextureSize int
}

// Capability is a set of optional features. A backend with none still draws
// every [Kind], filled or outlined, in flat colour, to viewports of the screen.
type Capability uint64

// The optional features.
const (
	// CapTextures is [Batch.CreateTextures], [Batch.Patches] and the [Textured] flag.
	CapTextures Capability = 1 << iota
	// CapTargets is passes that draw into a texture.
	CapTargets
	// CapBlend is [BlendAdd] and [BlendMultiply].
	CapBlend
	// CapLights is [Pass.Lights], with their shadows.
	CapLights
	// CapWater is the [Projected] flag and [Draw.Ripple].
	CapWater
	// CapEffects is GLSL post effects.
	CapEffects
	// CapReadPixels is [Backend.ReadPixels].
	CapReadPixels
	// CapShrink is [Batch.Shrink]. A backend that keeps its rows in [Tables] can declare it.
	CapShrink
	// CapWatertight is the [Watertight] flag. Nothing is left out for the lack of it.
	CapWatertight
	// CapMipmaps is [Texture.Mipmaps]. Nothing is left out for the lack of it.
	CapMipmaps
)

// Has reports whether c holds every feature of want.
func (c Capability) Has(want Capability) bool { return c&want == want }

// String lists the features, such as "textures, lights", or says "none".
func (c Capability) String() string {
	var names []string
	for bit, name := range [...]string{"textures", "targets", "blend modes", "lights", "water", "GLSL effects", "reading pixels", "shrinking", "watertight boxes", "mipmaps"} {
		if c.Has(1 << bit) {
			names = append(names, name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// Stats count what one Upload or Submit did.
type Stats struct {
	// Instances is the rows received: dirty ones by Upload, transient ones by Submit.
	Instances int
	// Bytes is the size of the rows, points, pixels and index lists received.
	Bytes int
	// DrawCalls is how many times Submit had the device draw. [Frame.Stats] counts one for each Draw that
	// has indices, each effect, each light and each light's casters. A backend that joins some reports
	// fewer, and one that splits a list or clears by drawing may report more.
	DrawCalls int
	// GPUTime is what the device spent on the latest frame that it has finished,
	// which may be a few frames old. It is zero where it is not measured.
	GPUTime time.Duration
}

// EffectError says that an [Effect] did not compile.
type EffectError struct {
	ID EffectID
	// Log is the compiler's output. Its line numbers are those of Effect.Source.
	Log string
}

// Error returns the effect's id and the compiler's log.
func (e *EffectError) Error() string {
	return fmt.Sprintf("effect %d does not compile: %s", e.ID, e.Log)
}
