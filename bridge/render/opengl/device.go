//go:build cgo || js

package opengl

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
)

// The texture units.
const (
	unitImage = iota
	unitLists
	unitInstances
	unitOutlines
	unitTransientInstances
	_ = uint(gl.Units - iota) // they must all be reset
)

// pieceBytes is the most that one call uploads, which bounds the memory that data passes through.
const pieceBytes = 4 << 20

// device is the context, and knows when to ask it for errors. Asking waits for a driver's
// thread or a browser's GPU process, so a call does it only if it takes memory or is audited.
type device struct {
	*gl.Context
	texels   int  // the most that an array can have
	auditing bool // as the last frame asked
	watching bool // within one call
}

// begin starts a call of the backend, and reports whether there is a context to make it on.
func (d *device) begin() bool {
	if d.Lost() {
		return false
	}
	if d.Reset(); d.auditing {
		d.watch()
	}
	return true
}

// watch has end report the errors from here on, and not those of others who share the context.
func (d *device) watch() {
	if !d.watching {
		d.watching = true
		gl.DiscardErrors()
	}
}

// end returns what the call has failed with. A context that was lost on the way is no failure.
func (d *device) end(err error) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0) // where a host expects to draw
	gl.Disable(gl.SCISSOR_TEST)
	gl.Disable(gl.BLEND)
	gl.BindVertexArray(0)
	gl.UseProgram(0)
	if d.watching {
		d.watching, err = false, errors.Join(err, lastError())
	}
	if err != nil && d.Lost() {
		return nil
	}
	return err
}

func lastError() error {
	switch code := gl.GetError(); code {
	case gl.NO_ERROR:
		return nil
	case gl.OUT_OF_MEMORY:
		return errors.New("opengl: the graphics device is out of memory")
	default:
		return fmt.Errorf("opengl: the graphics driver reports error %#x", code)
	}
}
