package scenes

import (
	"math/rand/v2"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

const (
	// stageLength is that of each stage of a course. All begin and end on land at y = 0.
	stageLength = 24.0
	// apron is the level land before the first stage and after the last.
	apron = 6.0
)

// course is the level of the platform games.
type course struct {
	w         *ecs.World
	random    *rand.Rand
	length    float64
	gems      []ecs.Entity
	platforms []swing
}

func spawnCourse(w *ecs.World, p Params) *course {
	c := &course{w: w, random: p.random(), length: float64(p.N) * stageLength}
	spawnLand(w, 0, geom.V(-40, 9), geom.V(-apron-1, 9), geom.V(-apron, 0), geom.V(0, 0))
	stages := [...]func(x float64){c.ledges, c.crossing, c.hill}
	for i := range p.N {
		stages[i%len(stages)](float64(i) * stageLength)
	}
	spawnLand(w, c.length, geom.V(0, 0), geom.V(apron, 0), geom.V(apron+1, 9), geom.V(40, 9))
	return c
}

// ledges is a climb of one-way platforms, and a lift.
func (c *course) ledges(x float64) {
	spawnLand(c.w, x, geom.V(0, 0), geom.V(stageLength, 0))
	for i := range 3 {
		top := geom.V(x+5+5.2*float64(i), 2.2*float64(i+1))
		c.platform(top, physics.Static(), moss)
		c.row(top.Add(geom.V(0, 1)), geom.V(1.2, 0), 2)
	}
	c.shuttle(geom.V(x+20.5, 3.6), geom.V(0, 3))
	c.row(geom.V(x+10, 1), geom.V(1.4, 0), 4)
	c.tree(geom.V(x+0.8, 0))
	c.tree(geom.V(x+15.5, 0))
}

// crossing is a ferry between two banks.
func (c *course) crossing(x float64) {
	const bank, width = 6, stageLength - 12
	c.w.Spawn(ecs.Name("river"), transform.At(x+stageLength/2, bedrock/2-1.2),
		render.Fill(geom.Box(width+1, -bedrock), render.Hex(lagoon).WithAlpha(210)).WithOrder(orderPiece))
	spawnLand(c.w, x, geom.V(0, 0), geom.V(bank, 0))
	spawnLand(c.w, x, geom.V(bank+width, 0), geom.V(stageLength, 0))
	c.shuttle(geom.V(x+stageLength/2, 0), geom.V((width-platformWidth)/2, 0))
	c.row(geom.V(x+11.5, 1), geom.V(1.4, 0), 2)
	c.row(geom.V(x+10, 3.4), geom.V(1.4, 0), 4)
	c.tree(geom.V(x+21, 0))
}

// hill is slopes, and a step that is too high to walk up.
func (c *course) hill(x float64) {
	top := between(c.random, 2.5, 4)
	spawnLand(c.w, x, geom.V(0, 0), geom.V(2, 0), geom.V(9, top), geom.V(13, top), geom.V(18, 1.4), geom.V(21, 1.4), geom.V(21, 0), geom.V(stageLength, 0))
	slope := geom.V(7, top).Mul(0.2)
	c.row(geom.V(x+2, 1).Add(slope), slope, 5)
	c.tree(geom.V(x+11.5, top))
}

const platformWidth = 4.0

func (c *course) platform(top geom.Vec2, body physics.Body, color uint32) ecs.Entity {
	const depth = 0.3
	return c.w.Spawn(ecs.Name("platform"), transform.At(top.X, top.Y-depth/2), body,
		physics.Collider{Shape: geom.Box(platformWidth, depth), Friction: 0.6, OneWay: true},
		render.Fill(geom.Capsule(platformWidth, depth), render.Hex(color)))
}

func (c *course) shuttle(top, reach geom.Vec2) {
	c.platforms = append(c.platforms, swing{c.platform(top, physics.Kinematic(), coral), geom.Pose{Position: reach}, between(c.random, 1.1, 1.3)})
}

// row adds spinning gems.
func (c *course) row(from, step geom.Vec2, count int) {
	sensor := physics.Sensor(geom.Circle(0.45))
	sensor.Ignore = physics.DefaultLayer
	for i := range count {
		c.gems = append(c.gems, c.w.Spawn(ecs.Name("gem"), transform.Transform{Position: from.Add(step.Mul(float64(i)))},
			physics.Kinematic(), physics.Velocity{Angular: 1.5}, sensor, render.Fill(star(), render.Hex(sand))))
	}
}

func star() geom.Shape {
	var points [10]geom.Vec2
	for i := range points {
		points[i] = around(i, len(points), 0.4-0.2*float64(i%2)).Position
	}
	return geom.Polygon(points[:]...)
}

func (c *course) tree(foot geom.Vec2) {
	size := between(c.random, 0.85, 1.25)
	trunk := c.w.Spawn(ecs.Name("tree"), transform.Transform{Position: foot, Scale: geom.V(size, size)},
		render.Fill(geom.Box(0.3, 1.6), render.Hex(dusk)).WithOrder(orderBackdrop))
	for i := range 3 {
		reach := 1.2 - 0.27*float64(i)
		attach(c.w, trunk, transform.At(0, 0.7+0.75*float64(i)),
			render.Fill(geom.Polygon(geom.V(-reach, 0), geom.V(reach, 0), geom.V(0, 1.5)), render.Hex(pine)).WithOrder(orderBackdrop))
	}
}
