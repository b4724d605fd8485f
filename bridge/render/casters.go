package render

import (
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
)

// NoCasting is the component that keeps its entity's sprite from casting shadows,
// as suits a backdrop or a decoration. The sprite is still lit.
type NoCasting struct{}

// casters picks from a light's list what casts a shadow.
type casters struct {
	exempt  ecs.Reader[NoCasting]
	byHand  int // how many transient instances the passes added; those of drawables follow
	indices []driver.Index
}

// among returns the casters in list. They are valid until indices is emptied.
func (c *casters) among(list []driver.Index, retained *table) []driver.Index {
	first := len(c.indices)
	for _, index := range list {
		if c.casts(index, retained) {
			c.indices = append(c.indices, index)
		}
	}
	return c.indices[first:]
}

func (c *casters) casts(index driver.Index, retained *table) bool {
	if index&driver.Transient != 0 {
		return int(index&^driver.Transient) < c.byHand
	}
	o := retained.objects.At(index)
	return o.blend == BlendAlpha && !c.exempt.Enabled(o.entity)
}
