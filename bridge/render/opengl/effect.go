//go:build cgo

package opengl

import (
	"errors"
	"fmt"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/raster"
)

// effect is the program of a user's post effect.
type effect struct {
	program
	params params
}

func (e *effect) compile(source string) (err error) {
	if err = e.link(versionLine+coverVertexSource, fragmentOf(source)); err == nil {
		e.params, err = newParams(e.uniforms)
	}
	return err
}

func (b *Backend) updateEffects(batch *driver.Batch) error {
	for _, id := range batch.DestroyEffects {
		b.releaseEffect(id)
	}
	var failures []error
	for _, source := range batch.CreateEffects {
		effect := new(effect)
		if err := effect.compile(source.Source); err != nil {
			effect.release()
			failures = append(failures, &driver.EffectError{ID: source.ID, Log: err.Error()})
			continue
		}
		b.releaseEffect(source.ID)
		b.effects[source.ID] = effect
	}
	return errors.Join(failures...)
}

func (b *Backend) releaseEffect(id driver.EffectID) {
	if effect, exists := b.effects[id]; exists {
		effect.release()
		delete(b.effects, id)
	}
}

func (b *Backend) checkEffects(frame *driver.Frame) error {
	for i := range frame.Passes {
		if id := frame.Passes[i].Effect.ID; id != 0 && b.effects[id] == nil {
			return fmt.Errorf("pass %d: effect %d does not exist", i, id)
		}
	}
	return nil
}

func (b *Backend) runEffect(call *driver.EffectCall, stage *raster.Stage) {
	effect := b.effects[call.ID]
	gl.UseProgram(effect.name)
	effect.params.set(call.Params)
	effect.setRect("tandemViewport", stage.Viewport)
	effect.set("resolution", [4]float32{float32(stage.Viewport.Dx()), float32(stage.Viewport.Dy())})
	b.textures[call.Source].bind()
	blend(gl.FUNC_ADD, gl.ONE, gl.ZERO, gl.ONE, gl.ZERO)
	b.cover()
}
