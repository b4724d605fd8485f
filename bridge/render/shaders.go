package render

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// shaders keeps the backend's compiled effects, one for each source in use.
type shaders struct {
	bridge *Bridge
	list   []shader
	lastID driver.EffectID
}

type shader struct {
	id     driver.EffectID
	source string
	idle   int          // frames since it was last used
	err    error        // why it cannot run
	told   []shaderUser // for whom err has been reported
}

// mayYetCompile reports whether it failed through no fault of its source.
func (s *shader) mayYetCompile() bool {
	if s.err == nil || errors.Is(s.err, errors.ErrUnsupported) {
		return false
	}
	_, malformed := errors.AsType[*driver.EffectError](s.err)
	return !malformed
}

// use returns the effect for a source, or reports, once for each user, why there is none.
func (s *shaders) use(source string, user shaderUser) (driver.EffectID, bool) {
	at := slices.IndexFunc(s.list, func(known shader) bool { return known.source == source })
	if at < 0 {
		s.lastID++
		at, s.list = len(s.list), append(s.list, shader{id: s.lastID, source: source, err: s.compile(s.lastID, source)})
	} else if known := &s.list[at]; known.mayYetCompile() {
		known.err = s.compile(known.id, source)
	}
	found := &s.list[at]
	found.idle = 0
	if found.err != nil && !slices.Contains(found.told, user) {
		found.told = append(found.told, user)
		who := fmt.Sprintf("pass %q", user.pass)
		if !user.entity.IsZero() {
			who = s.bridge.host.world.Describe(user.entity)
		}
		s.bridge.host.report(fmt.Errorf("%s: PostEffect %w", who, found.err))
	}
	return found.id, found.err == nil
}

// compile does not wait for the next batch, since the frame must know whether to plan the pass.
func (s *shaders) compile(id driver.EffectID, source string) error {
	info := &s.bridge.host.info
	if lacking := (driver.CapTextures | driver.CapTargets | driver.CapEffects) &^ info.Capabilities; lacking != 0 {
		return fmt.Errorf("needs %v, which the %s renderer lacks: %w", lacking, info.Name, errors.ErrUnsupported)
	}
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
		} else if known.err == nil || known.mayYetCompile() {
			batch.DestroyEffects = append(batch.DestroyEffects, known.id)
		}
	}
	clear(s.list[len(kept):])
	s.list = kept
}

// forget is for a new backend, which holds none of them.
func (s *shaders) forget() { s.list = nil }
