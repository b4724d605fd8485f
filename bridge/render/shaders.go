package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Shader returns the id by which [Run.Effect] runs GLSL code, which is as for
// [PostEffect.Source]. Ask in every frame that uses it: it is compiled at the first
// call, and freed after 120 frames without one. The error wraps a [*driver.EffectError]
// with the compiler's log, or [errors.ErrUnsupported], and is the same value while the fault lasts.
func (g *Graph) Shader(source string) (driver.EffectID, error) { return g.shaders.use(source) }

// shaders keeps the backend's compiled effects, one for each source in use.
type shaders struct {
	bridge *Bridge
	list   []shader
	lastID driver.EffectID
}

type shader struct {
	id     driver.EffectID
	source string
	idle   int   // frames since it was last used
	err    error // why it cannot run
}

// mayYetCompile reports whether a failure is no fault of the source.
func mayYetCompile(err error) bool {
	if err == nil || errors.Is(err, errors.ErrUnsupported) {
		return false
	}
	_, malformed := errors.AsType[*driver.EffectError](err)
	return !malformed
}

func (s *shaders) use(source string) (driver.EffectID, error) {
	at := slices.IndexFunc(s.list, func(known shader) bool { return known.source == source })
	if at < 0 {
		s.lastID++
		at, s.list = len(s.list), append(s.list, shader{id: s.lastID, source: source, err: s.compile(s.lastID, source)})
	} else if known := &s.list[at]; mayYetCompile(known.err) {
		if err := s.compile(known.id, source); !mayYetCompile(err) {
			known.err = err
		}
	}
	found := &s.list[at]
	if found.idle = 0; found.err != nil {
		return 0, found.err
	}
	return found.id, nil
}

// compile does not wait for the next batch, since the frame must know whether to plan the pass.
func (s *shaders) compile(id driver.EffectID, source string) error {
	info := &s.bridge.host.info
	if lacking := (driver.CapTextures | driver.CapTargets | driver.CapEffects) &^ info.Capabilities; lacking != 0 {
		return fmt.Errorf("needs %v, which the %s renderer lacks: %w", lacking, info.Name, errors.ErrUnsupported)
	}
	s.bridge.host.note(plumbing.ShaderCompiled, "")
	if _, err := uploadTo(s.bridge.backend, &driver.Batch{CreateEffects: []driver.Effect{{ID: id, Source: source}}}); err != nil {
		return fmt.Errorf("is refused by the %s renderer: %w", info.Name, err)
	}
	return nil
}

// age releases the effects that have long been out of use, such as the earlier versions of one being edited.
func (s *shaders) age() {
	batch, kept := &s.bridge.outbox.batch, s.list[:0]
	for _, known := range s.list {
		if known.idle++; known.idle <= maxIdleFrames {
			kept = append(kept, known)
		} else if known.err == nil || mayYetCompile(known.err) {
			batch.DestroyEffects = append(batch.DestroyEffects, known.id)
		}
	}
	clear(s.list[len(kept):])
	s.list = kept
}
