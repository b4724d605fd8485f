package physics

import (
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
)

// fewSensors is the most sensor shapes for which looking at each one's bounds is
// cheaper than asking the backend about a solid shape.
const fewSensors = 32

// sensorState finds overlaps. An overlap can only change if one of its colliders
// does, so each step asks the backend what is near those that moved or were edited.
type sensorState struct {
	all     []colliderID // the sensors that are simulated
	stirred []colliderID // moved or edited since the last step

	bounds  []geom.Rect // of the sensors' shapes, as long as they are few
	probes  []driver.Probe
	probed  []driver.ShapeID // by probe
	found   driver.Candidates
	failing bool
}

// noteCollider must follow every change of a collider's record.
func (b *Bridge) noteCollider(c *colliderRecord) {
	s := &b.events.sensors
	switch senses := len(c.shapes) > 0 && c.seen.collider.Sensor; {
	case senses && !c.senses:
		c.senses, c.sensorIndex, s.all = true, len(s.all), append(s.all, c.id)
	case c.senses && !senses:
		last := s.all[len(s.all)-1]
		s.all[c.sensorIndex], b.colliders.rows[last].sensorIndex = last, c.sensorIndex
		c.senses, s.all = false, s.all[:len(s.all)-1]
	}
	s.stir(c)
	b.doubtAround(c.entity)
}

// stir has the next step look at a collider. Without sensors there is no need,
// since the first of them will look for itself.
func (s *sensorState) stir(c *colliderRecord) {
	if !c.stirred && len(s.all) > 0 {
		c.stirred, s.stirred = true, append(s.stirred, c.id)
	}
}

func (b *Bridge) stirBody(r *bodyRecord) {
	if s := &b.events.sensors; len(s.all) > 0 {
		for c := range b.collidersOn(r) {
			s.stir(c)
		}
	}
}

// sense brings the overlaps of the stirred colliders up to date, and returns how
// many colliders and candidates it looked at.
func (b *Bridge) sense() (visited int) {
	s, overlaps := &b.events.sensors, &b.events.overlaps
	if len(s.all) > 0 {
		for _, id := range b.moving {
			b.stirBody(&b.bodies.rows[id])
		}
	}
	if len(s.stirred) == 0 || !b.probeStirred() {
		return 0
	}
	for _, id := range s.stirred {
		c := &b.colliders.rows[id]
		c.stirred = false
		for id, slot := range overlaps.around(c.entity) {
			if slot == colliderSlot || slot == otherSlot {
				overlaps.rows[id].pieces = 0
				overlaps.doubt(id)
			}
		}
	}
	visited, s.stirred = len(s.stirred), s.stirred[:0]
	for i, id := range s.probed {
		candidates := s.found.Of(i)
		visited += len(candidates)
		b.testCandidates(&b.shapes.rows[id], candidates)
	}
	return visited
}

// probeStirred makes the step's one query. If that fails, the overlaps stay as they
// are and the next step asks again.
func (b *Bridge) probeStirred() bool {
	s := &b.events.sensors
	s.probes, s.probed = s.probes[:0], s.probed[:0]
	few := b.boundSensors()
	for _, id := range s.stirred {
		c := &b.colliders.rows[id]
		if len(c.shapes) == 0 {
			continue
		}
		way := b.pathOf(c.body)
		from, to := way.from.Affine(), way.to.Affine()
		for _, shape := range c.shapes {
			geometry := &b.shapes.rows[shape].Geometry
			start, end := geometry.Bounds(from), geometry.Bounds(to)
			if c.senses || !few || s.mayMeet(start.Union(end)) {
				s.probes, s.probed = append(s.probes, probeBetween(start, end)), append(s.probed, shape)
			}
		}
	}
	if len(s.probes) == 0 {
		return true
	}
	err := queryOn(b.backend, s.probes, &s.found)
	if err != nil && !s.failing {
		b.world.Report(fmt.Errorf("physics: sensors notice nothing until the %s backend answers queries again: %w", b.info.Name, err))
	}
	s.failing = err != nil
	return err == nil
}

// boundSensors fills bounds, and reports whether the sensors are few enough for that.
func (b *Bridge) boundSensors() (few bool) {
	s := &b.events.sensors
	s.bounds = s.bounds[:0]
	for _, id := range s.all {
		c := &b.colliders.rows[id]
		if max(len(s.all), len(s.bounds)+len(c.shapes)) > fewSensors {
			return false
		}
		at := b.bodies.rows[c.body].Pose.Affine()
		for _, shape := range c.shapes {
			s.bounds = append(s.bounds, b.shapes.rows[shape].Geometry.Bounds(at).Grow(driver.Skin))
		}
	}
	return true
}

func (s *sensorState) mayMeet(region geom.Rect) bool {
	for i := range s.bounds {
		if s.bounds[i].Overlaps(region) {
			return true
		}
	}
	return false
}

// probeBetween covers a shape on its way from one place to another, and leaves room
// for rounding.
func probeBetween(start, end geom.Rect) driver.Probe {
	sweep := end.Center().Sub(start.Center())
	back := geom.Rect{Min: end.Min.Sub(sweep), Max: end.Max.Sub(sweep)}
	return driver.Probe{Bounds: start.Union(back).Grow(driver.Skin), Sweep: sweep}
}

func (b *Bridge) testCandidates(shape *shapeRecord, candidates []driver.ShapeID) {
	way := b.pathOf(shape.Body)
	hull := collide.Place(&shape.Geometry, way.to.Affine())
	for _, id := range candidates {
		other := &b.shapes.rows[id]
		if !shape.Sensor && !other.Sensor || shape.Body == other.Body || !shape.Filter.Collides(other.Filter) {
			continue
		}
		otherWay := b.pathOf(other.Body)
		otherHull := collide.Place(&other.Geometry, otherWay.to.Affine())
		if collide.Overlap(&hull, &otherHull) {
			b.events.overlaps.between(shape.collider, other.collider).pieces = 1
		} else if crossed(&shape.Geometry, way, &other.Geometry, otherWay) {
			b.events.overlaps.between(shape.collider, other.collider).met = true
		}
	}
}

func (b *Bridge) canOverlap(l *link) (meeting, bool) {
	m, ok := b.canMeet(l)
	return m, ok && m.sensed()
}

func (b *Bridge) judgeOverlap(l *link) (contact.Pair, bool) {
	m, possible := b.canOverlap(l)
	if !possible {
		l.pieces = 0
		return contact.Pair{}, false
	}
	pair := m.pair()
	if !l.open && !m.collider.senses {
		pair = pair.Flip()
	}
	return pair, l.pieces > 0
}
