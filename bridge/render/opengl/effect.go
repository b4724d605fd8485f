//go:build cgo || js

package opengl

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/raster"
)

// effect is the program of a user's post effect.
type effect struct {
	program
	params params
}

const browserHint = "in a browser an effect must be GLSL ES 3.00, which never turns an int into a float: write 2.0, not 2"

func (e *effect) compile(source string) (err error) {
	switch err = e.link(shadersOf(source)); {
	case err == nil:
		e.params, err = newParams(e.uniforms)
	case gl.Browser:
		err = fmt.Errorf("%w\n%s", err, browserHint)
	}
	return err
}

func (r *renderer) updateEffects(batch *driver.Batch) error {
	for _, id := range batch.DestroyEffects {
		r.releaseEffect(id)
	}
	var failures []error
	for _, source := range batch.CreateEffects {
		effect := new(effect)
		if err := effect.compile(source.Source); err != nil {
			effect.release()
			failures = append(failures, &driver.EffectError{ID: source.ID, Log: err.Error()})
			continue
		}
		r.releaseEffect(source.ID)
		r.effects[source.ID] = effect
	}
	return errors.Join(failures...)
}

func (r *renderer) releaseEffect(id driver.EffectID) {
	if effect, exists := r.effects[id]; exists {
		effect.release()
		delete(r.effects, id)
	}
}

func (r *renderer) checkEffects(frame *driver.Frame) error {
	for i := range frame.Passes {
		if id := frame.Passes[i].Effect.ID; id != 0 && r.effects[id] == nil {
			return fmt.Errorf("pass %d: effect %d does not exist", i, id)
		}
	}
	return nil
}

func (r *renderer) runEffect(call *driver.EffectCall, stage *raster.Stage) {
	effect := r.effects[call.ID]
	gl.UseProgram(effect.name)
	effect.params.set(call.Params)
	effect.setRect("tandemViewport", stage.Viewport)
	effect.set("resolution", [4]float32{float32(stage.Viewport.Dx()), float32(stage.Viewport.Dy())})
	r.textures[call.Source].bind()
	gl.BlendFuncSeparate(gl.ONE, gl.ZERO, gl.ONE, gl.ZERO)
	r.cover()
}
