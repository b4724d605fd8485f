package rig

import (
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// OwnerAt returns the body of the oldest solid collider at a point, or the zero Entity.
func (s *Sim) OwnerAt(x, y float64) ecs.Entity {
	found, err := physics.QueriesOf(s.World).AtPoint(nil, geom.V(x, y), physics.Filter{})
	if s.Check(err); len(found) == 0 {
		return ecs.Entity{}
	}
	return found[0].Body
}

// Flush pushes between frames if e's body has been edited, as asking for its id after a query does.
func (s *Sim) Flush(e ecs.Entity) {
	s.OwnerAt(0, 0)
	s.Bridge.BodyID(e)
}
