package contacts

import (
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// fewSensors is the most sensor shapes for which looking at each one's bounds is
// cheaper than asking the backend about a solid shape.
const fewSensors = 32

// sensors finds overlaps. An overlap can only change if one of its colliders does, so
// each step asks the backend what is near those that moved or were edited.
type sensors struct {
	world    *ecs.World
	mirror   Mirror
	query    Query
	overlaps *pairSet

	all     []ColliderID  // the sensors that are simulated
	moved   []ColliderID  // moved or edited since the last step
	states  []sensorState // by collider; grown on demand
	failing bool          // the last query failed, which has been reported

	// Scratch.
	onBody []ColliderID
	bounds []geom.Rect // of the sensors' shapes, as long as they are few
	probes []driver.Probe
	probed []driver.ShapeID // by probe
	found  driver.Candidates
}

type sensorState struct {
	place int32 // 1 more than its index in all, or 0
	moved bool
}

func (s *sensors) state(id ColliderID) *sensorState {
	s.states = dense.Lengthened(s.states, int(id)+1)
	return &s.states[id]
}

// set says whether a collider is a simulated sensor.
func (s *sensors) set(id ColliderID, sensor bool) {
	if !sensor && len(s.all) == 0 {
		return
	}
	switch state := s.state(id); {
	case sensor && state.place == 0:
		s.all = append(s.all, id)
		state.place = int32(len(s.all))
	case !sensor && state.place != 0:
		last := s.all[len(s.all)-1]
		s.all[state.place-1], s.states[last].place = last, state.place
		state.place, s.all = 0, s.all[:len(s.all)-1]
	}
}

// markMoved has the next step look at a collider. Without sensors there is no need,
// since the first of them will look for itself.
func (s *sensors) markMoved(id ColliderID) {
	if len(s.all) == 0 {
		return
	}
	if state := s.state(id); !state.moved {
		state.moved, s.moved = true, append(s.moved, id)
	}
}

func (s *sensors) markBodyMoved(body driver.BodyID) {
	if len(s.all) == 0 {
		return
	}
	s.onBody = s.mirror.AppendColliders(s.onBody[:0], body)
	for _, id := range s.onBody {
		s.markMoved(id)
	}
}

// update brings the overlaps up to date after a step that moved these bodies, and
// returns how many colliders and candidates it looked at.
func (s *sensors) update(bodies []driver.BodyID) (visited int) {
	if len(s.all) > 0 {
		for _, id := range bodies {
			s.markBodyMoved(id)
		}
	}
	if len(s.moved) == 0 || !s.probeMoved() {
		return 0
	}
	for _, id := range s.moved {
		s.states[id].moved = false
		for pair, slot := range s.overlaps.byEntity.Of(s.mirror.Collider(id).Entity) {
			if slot == colliderSlot || slot == otherSlot {
				s.overlaps.Rows[pair].touching = 0
				s.overlaps.markDirty(pair)
			}
		}
	}
	visited, s.moved = len(s.moved), s.moved[:0]
	for i, id := range s.probed {
		candidates := s.found.Of(i)
		visited += len(candidates)
		s.testCandidates(s.mirror.Shape(id), candidates)
	}
	return visited
}

// probeMoved makes the step's one query. If that fails, the overlaps stay as they
// are and the next step asks again.
func (s *sensors) probeMoved() bool {
	s.probes, s.probed = s.probes[:0], s.probed[:0]
	few := s.boundSensors()
	for _, id := range s.moved {
		shapes := s.mirror.Collider(id).Shapes
		if len(shapes) == 0 {
			continue
		}
		way := s.mirror.Path(s.mirror.Shape(shapes[0]).Body)
		from, to := way.From.Affine(), way.To.Affine()
		for _, shapeID := range shapes {
			shape := s.mirror.Shape(shapeID)
			start, end := shape.Geometry.Bounds(from), shape.Geometry.Bounds(to)
			if shape.Sensor || !few || slices.ContainsFunc(s.bounds, start.Union(end).Overlaps) {
				s.probes, s.probed = append(s.probes, probeBetween(start, end)), append(s.probed, shapeID)
			}
		}
	}
	if len(s.probes) == 0 {
		return true
	}
	err := s.query(s.probes, &s.found)
	if err != nil && !s.failing {
		s.world.Report(fmt.Errorf("%w; sensors notice nothing until it answers again", err))
	}
	s.failing = err != nil
	return err == nil
}

// boundSensors fills bounds, and reports whether the sensors are few enough for that.
func (s *sensors) boundSensors() (few bool) {
	s.bounds = s.bounds[:0]
	for _, id := range s.all {
		shapes := s.mirror.Collider(id).Shapes
		if max(len(s.all), len(s.bounds)+len(shapes)) > fewSensors {
			return false
		}
		at := s.mirror.Path(s.mirror.Shape(shapes[0]).Body).To.Affine()
		for _, shape := range shapes {
			s.bounds = append(s.bounds, s.mirror.Shape(shape).Geometry.Bounds(at).Grow(driver.Skin))
		}
	}
	return true
}

// probeBetween covers a shape on its way from one place to another, and leaves room
// for rounding.
func probeBetween(start, end geom.Rect) driver.Probe {
	sweep := end.Center().Sub(start.Center())
	back := geom.Rect{Min: end.Min.Sub(sweep), Max: end.Max.Sub(sweep)}
	return driver.Probe{Bounds: start.Union(back).Grow(driver.Skin), Sweep: sweep}
}

func (s *sensors) testCandidates(shape *Shape, candidates []driver.ShapeID) {
	way := s.mirror.Path(shape.Body)
	hull := collide.Place(&shape.Geometry, way.To.Affine())
	for _, id := range candidates {
		other := s.mirror.Shape(id)
		if !shape.Sensor && !other.Sensor || shape.Body == other.Body || !shape.Filter.Collides(other.Filter) {
			continue
		}
		otherWay := s.mirror.Path(other.Body)
		otherHull := collide.Place(&other.Geometry, otherWay.To.Affine())
		if collide.Overlap(&hull, &otherHull) {
			s.overlaps.between(shape.Collider, other.Collider).touching = 1
		} else if crossed(&shape.Geometry, way, &other.Geometry, otherWay) {
			s.overlaps.between(shape.Collider, other.Collider).met = true
		}
	}
}
