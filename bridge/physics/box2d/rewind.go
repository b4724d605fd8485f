package box2d

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/box2d/internal/sim"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/undo"
	"github.com/tandem2d/tandem/internal/history"
)

// state is the scene's own part of a saved state, with what has been overwritten since. The world has the rest.
type state struct {
	ground  *sim.Body
	steered []*body

	bodies      undo.List[slot[driver.BodyID, body], struct{}]
	shapes      undo.List[slot[driver.ShapeID, sim.Shape], struct{}]
	joints      undo.List[slot[driver.JointID, joint], struct{}]
	settings    undo.List[*body, settings]
	definitions undo.List[*joint, driver.Joint]
}

// SetHistory implements [driver.Rewinder].
func (b *Backend) SetHistory(depth int) {
	if b.depth = max(depth, 0); b.unusable != nil {
		return // Reset sees to it
	}
	b.states, b.newest = history.NewRing[state](b.depth), nil
	b.bodies.replaced, b.shapes.replaced, b.joints.replaced = nil, nil, nil
	b.world.SetHistory(b.depth)
}

// SaveState implements [driver.Rewinder]. It copies next to nothing itself: Apply and Step copy
// each thing before they first change it, and this returns their work since the last save.
func (b *Backend) SaveState() (copied driver.Copied, err error) {
	if b.unusable != nil {
		return copied, b.unusable
	}
	if b.depth == 0 {
		return copied, errors.New("box2d: no state can be saved without a history; call SetHistory first")
	}
	defer b.contain("SaveState", &err)
	work := b.world.Save()
	b.demand.Note(work.Copied) // the world keeps at least one thing for each edit here
	s := b.states.Push()
	s.clear(&b.demand)
	clear(s.steered)
	s.ground, s.steered = b.ground, append(s.steered[:0], b.steered...)
	b.noteIn(s)
	return driver.Copied{Records: work.Copied, Bytes: work.Bytes}, nil
}

// RestoreState implements [driver.Rewinder].
func (b *Backend) RestoreState(back int) (copied driver.Copied, err error) {
	if b.unusable != nil {
		return copied, b.unusable
	}
	if back < 0 || back >= b.states.Len() {
		return copied, fmt.Errorf("box2d: there is no state %d before the newest; %d are saved", back, b.states.Len())
	}
	defer b.contain("RestoreState", &err)
	work := b.world.Restore(back)
	for i := range back + 1 {
		b.putBack(b.states.At(i))
	}
	s := b.states.Pop(back)
	for _, body := range b.steered {
		body.steered = false
	}
	clear(b.steered)
	b.ground, b.steered = s.ground, append(b.steered[:0], s.steered...)
	for _, body := range b.steered {
		body.steered = true
	}
	b.noteIn(s)
	return driver.Copied{Records: work.Copied, Bytes: work.Bytes}, nil
}

func (s *scene) noteIn(newest *state) {
	s.newest, s.bodies.replaced, s.shapes.replaced, s.joints.replaced = newest, &newest.bodies, &newest.shapes, &newest.joints
}

func (s *scene) putBack(old *state) {
	s.bodies.putBack(&old.bodies)
	s.shapes.putBack(&old.shapes)
	s.joints.putBack(&old.joints)
	for b, was := range old.settings.Backward {
		b.settings = *was
	}
	for j, was := range old.definitions.Backward {
		j.Joint = *was
	}
	old.clear(&s.demand)
}

func (s *state) clear(demand *undo.Demand) {
	for _, list := range [...]undo.Any{&s.bodies, &s.shapes, &s.joints, &s.settings, &s.definitions} {
		list.Clear(demand)
	}
}

// keepBody and keepJoint must come before a change.
func (s *scene) keepBody(b *body) {
	if s.newest != nil {
		*s.newest.settings.Add(b) = b.settings
		s.world.Keep(&b.Body)
	}
}

func (s *scene) keepJoint(j *joint) {
	if s.newest != nil {
		*s.newest.definitions.Add(j) = j.Joint
		s.world.Joints.KeepJoint(&j.sim)
	}
}
