package contacts

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/dense"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/history"
)

// fewSensors is the most sensor shapes for which looking at each one's bounds is
// cheaper than asking the backend about a solid shape.
const fewSensors = 32

// slowTravel is the farthest that a slow shape moves in a step, and so the margin of every probe.
const slowTravel = 0.1

// sensors finds overlaps. An overlap can only change if one of its colliders does, so
// each step asks the backend what is near the routes of those that moved or were edited.
//
// The backend has each shape where it ended. That is near enough to where a slow one was
// met, but two fast ones may both be far from their crossing, and are paired here.
type sensors struct {
	world    *ecs.World
	mirror   Mirror
	query    Query
	overlaps *pairSet

	all     dense.Array[ColliderID]  // the sensors that are simulated
	count   uint32                   // of those
	moved   []ColliderID             // moved or edited since the last step
	states  dense.Array[sensorState] // by collider
	failing bool                     // the last query failed, which has been reported

	// Scratch.
	onBody    []ColliderID
	waypoints []driver.Waypoint // by body, and then by time
	bounds    []geom.Rect       // of the sensors' shapes, as long as they are few
	probes    []driver.Probe
	probed    []driver.ShapeID // by probe
	found     driver.Candidates
	fast      fastShapes
	sensing   sensing
}

type sensorState struct {
	place uint32 // 1 more than its index in all, or 0
	moved bool
}

func (s *sensors) newHistory(depth int) history.Owner {
	return history.Owners{
		s.all.NewHistory(depth), history.Value(depth, &s.count), history.List(depth, &s.moved),
		s.states.NewHistory(depth), history.Value(depth, &s.failing),
	}
}

func (s *sensors) state(id ColliderID) *sensorState { return s.states.At(uint32(id)) }

// set says whether a collider is a simulated sensor.
func (s *sensors) set(id ColliderID, sensor bool) {
	if !sensor && s.count == 0 {
		return
	}
	switch state := s.state(id); {
	case sensor && state.place == 0:
		*s.all.At(s.count) = id
		s.count++
		state.place = s.count
	case !sensor && state.place != 0:
		s.count--
		last := s.all.Get(s.count)
		*s.all.At(state.place - 1), s.state(last).place = last, state.place
		state.place, *s.all.At(s.count) = 0, 0
	}
}

// markMoved has the next step look at a collider. Without sensors there is no need,
// since the first of them will look for itself.
func (s *sensors) markMoved(id ColliderID) {
	if s.count == 0 {
		return
	}
	if state := s.state(id); !state.moved {
		state.moved, s.moved = true, append(s.moved, id)
	}
}

func (s *sensors) markBodyMoved(body driver.BodyID) {
	if s.count == 0 {
		return
	}
	s.onBody = s.mirror.AppendColliders(s.onBody[:0], body)
	for _, id := range s.onBody {
		s.markMoved(id)
	}
}

// update brings the overlaps up to date after a step that moved these bodies, and
// returns how many colliders and candidates it looked at.
func (s *sensors) update(bodies []driver.BodyID, waypoints []driver.Waypoint) (visited int) {
	if s.count > 0 {
		s.waypoints = append(s.waypoints[:0], waypoints...)
		slices.SortStableFunc(s.waypoints, func(a, b driver.Waypoint) int { return cmp.Compare(a.Body, b.Body) })
		for _, id := range bodies {
			s.markBodyMoved(id)
		}
	}
	if len(s.moved) == 0 || !s.probeMoved() {
		return 0
	}
	for _, id := range s.moved {
		s.state(id).moved = false
		for pair, slot := range s.overlaps.byEntity.Of(s.mirror.Collider(id).Entity) {
			if slot == colliderSlot || slot == otherSlot {
				s.overlaps.At(pair).touching = 0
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
	for shape, sensors := range s.fast.pairs() {
		visited += len(sensors)
		s.testCandidates(s.mirror.Shape(shape), sensors)
	}
	return visited
}

func (s *sensors) routeOf(body driver.BodyID) route {
	first, _ := slices.BinarySearchFunc(s.waypoints, body, func(w driver.Waypoint, id driver.BodyID) int { return cmp.Compare(w.Body, id) })
	last := first
	for last < len(s.waypoints) && s.waypoints[last].Body == body {
		last++
	}
	return route{s.mirror.Path(body), s.waypoints[first:last]}
}

// probeMoved makes the step's one query. If that fails, the overlaps stay as they
// are and the next step asks again.
func (s *sensors) probeMoved() bool {
	s.probes, s.probed = s.probes[:0], s.probed[:0]
	s.fast.reset()
	few := s.boundSensors()
	for _, id := range s.moved {
		if shapes := s.mirror.Collider(id).Shapes; len(shapes) > 0 {
			way := s.routeOf(s.mirror.Shape(shapes[0]).Body)
			for _, shape := range shapes {
				s.addProbes(s.mirror.Shape(shape), &way, few)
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

// addProbes adds one for each leg of a shape's route.
func (s *sensors) addProbes(shape *Shape, way *route, few bool) {
	if shape.Filter.Mask == 0 && shape.Filter.Group <= 0 {
		return
	}
	var whole geom.Rect
	for time, travel := 0.0, 0.0; time < 1; {
		leg, end := way.legAt(time)
		probe := leg.probe(&shape.Geometry, slowTravel+driver.Skin)
		if probe.NoSolids = !shape.Sensor; shape.Role == Piece {
			probe.Filter = shape.Filter
		}
		swept := probe.Bounds.Union(geom.Rect{Min: probe.Bounds.Min.Add(probe.Sweep), Max: probe.Bounds.Max.Add(probe.Sweep)})
		if shape.Sensor || !few || slices.ContainsFunc(s.bounds, swept.Overlaps) {
			s.probes, s.probed = append(s.probes, probe), append(s.probed, shape.ID)
		}
		if time == 0 {
			whole = swept
		}
		whole, travel, time = whole.Union(swept), travel+leg.shift().Len()+leg.swing(&shape.Geometry), end
		if time == 1 && travel > slowTravel {
			s.fast.add(shape, whole)
		}
	}
}

// boundSensors fills bounds, and reports whether the sensors are few enough for that.
func (s *sensors) boundSensors() (few bool) {
	s.bounds = s.bounds[:0]
	for i := range s.count {
		shapes := s.mirror.Collider(s.all.Get(i)).Shapes
		if max(int(s.count), len(s.bounds)+len(shapes)) > fewSensors {
			return false
		}
		at := s.mirror.Path(s.mirror.Shape(shapes[0]).Body).To.Affine()
		for _, shape := range shapes {
			s.bounds = append(s.bounds, s.mirror.Shape(shape).Geometry.Bounds(at))
		}
	}
	return true
}

func (s *sensors) testCandidates(shape *Shape, candidates []driver.ShapeID) {
	if len(candidates) == 0 {
		return
	}
	way := s.routeOf(shape.Body)
	hull := collide.Place(&shape.Geometry, way.To.Affine())
	for _, id := range candidates {
		other := s.mirror.Shape(id)
		if shape.Role != Piece || other.Role != Piece {
			s.testTerrain(shape, other)
			continue
		}
		if !shape.Sensor && !other.Sensor || shape.Body == other.Body || !shape.Filter.Collides(other.Filter) {
			continue
		}
		otherWay := s.routeOf(other.Body)
		otherHull := collide.Place(&other.Geometry, otherWay.To.Affine())
		if collide.Overlap(&hull, &otherHull) {
			s.overlaps.between(shape.Collider, other.Collider).touching = 1
		} else if crossed(&shape.Geometry, &way, &other.Geometry, &otherWay) {
			s.overlaps.between(shape.Collider, other.Collider).met = true
		}
	}
}
