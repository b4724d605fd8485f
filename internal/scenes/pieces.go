package scenes

import (
	"math"
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	stepsPerPiece = 2
	fadeSteps     = 30
	// pieceRoom is the diameter of a circle that holds any piece.
	pieceRoom = 0.72
	axleRoom  = 1.2
)

// pieces spawns the showcase's loose bodies.
type pieces struct {
	random     *rand.Rand
	ring       []ecs.Entity // those that the spouts have dropped
	step       int
	kinds      []*ecs.Spawner
	places     ecs.Writer[transform.Transform]
	velocities ecs.Writer[physics.Velocity]
	sprites    ecs.Writer[render.Sprite]
}

func newPieces(w *ecs.World, random *rand.Rand) *pieces {
	p := &pieces{
		random:     random,
		places:     ecs.Write[transform.Transform](w),
		velocities: ecs.Write[physics.Velocity](w),
		sprites:    ecs.Write[render.Sprite](w),
	}
	for _, shape := range []geom.Shape{
		geom.Circle(0.18), geom.Circle(0.27), geom.Box(0.36, 0.36), geom.Box(0.48, 0.48), geom.Box(0.6, 0.27),
		regular(3, 0.33), regular(5, 0.29), regular(6, 0.29),
	} {
		collider := physics.Solid(shape)
		collider.Friction, collider.Restitution = 0.35, 0.25
		p.kinds = append(p.kinds, ecs.NewSpawner(w, physics.Dynamic(), collider, render.Sprite{Shape: shape, Order: orderPiece}))
	}
	return p
}

// spawn adds a piece of a random shape, coloured near a point of the spectrum.
func (p *pieces) spawn(at geom.Vec2, hue float64) ecs.Entity {
	piece := p.kinds[p.random.IntN(len(p.kinds))].Spawn()
	*p.places.Edit(piece) = transform.AtPoint(at).Turned(between(p.random, 0, 2*math.Pi))
	p.sprites.Edit(piece).Color = spectrum(hue + between(p.random, -0.2, 0.2))
	return piece
}

// heap puts pieces on a grid with its middle left free for an axle.
func (p *pieces) heap(center geom.Vec2, side, count int) {
	for i := 0; count > 0 && i < side*side; i++ {
		offset := geom.V(float64(i%side-side/2), float64(i/side-side/2)).Mul(pieceRoom)
		if offset.Len() > axleRoom {
			p.spawn(center.Add(offset), p.random.Float64())
			count--
		}
	}
}

// turnover drops pieces from the spouts in turn. When there are as many as the
// limit, the oldest fades away to make room for the next.
func (p *pieces) turnover(spouts []ecs.Entity, limit int) schedule.System {
	p.ring = make([]ecs.Entity, limit)
	return keeping("showcase.turnover", *p, func(p *pieces, w *ecs.World, c *schedule.Context) {
		if limit == 0 {
			return
		}
		ring, dropped, since := p.ring, p.step/stepsPerPiece, p.step%stepsPerPiece
		p.step++
		if spout, ok := p.places.Get(spouts[dropped%len(spouts)]); ok && since == 0 {
			w.Destroy(ring[dropped%limit])
			piece := p.spawn(spout.Position, 0.2+0.6*float64(dropped%len(spouts)))
			p.velocities.Edit(piece).Linear = geom.V(between(p.random, -0.5, 0.5), -11)
			ring[dropped%limit] = piece
		}
		fading := min(fadeSteps/stepsPerPiece, limit)
		for ahead := 1; ahead <= fading; ahead++ {
			if sprite := p.sprites.Edit(ring[(dropped+ahead)%limit]); sprite != nil {
				sprite.Color = sprite.Color.WithAlpha(uint8(255 * (ahead*stepsPerPiece - since) / fadeSteps))
			}
		}
		c.Count(fading, 0, 0)
	})
}
