package main

import (
	"math"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// newFrame returns the frame of an empty world that draws emitters.
func newFrame(config sync.Config) (*sync.Frame, error) {
	w := ecs.NewWorld()
	frame, err := sync.New(w, config)
	if err != nil {
		return nil, err
	}
	render.AddDrawable(frame.Render(), &painter{time: ecs.ReadResource[schedule.Time](w)})
	return frame, nil
}

// pitchCamp adds a fire, a fountain and a swaying firework, at night.
func pitchCamp(frame *sync.Frame) error {
	w := frame.World()
	w.Spawn(transform.At(0, 4.5), render.Camera{Height: 12, Background: render.Hex(0x0b1020)})
	hills := geom.Polygon(geom.V(-40, 0), geom.V(-9, 3.6), geom.V(-4, 1.4), geom.V(2, 4.4), geom.V(7, 1.8), geom.V(12, 3.2), geom.V(40, 0))
	w.Spawn(render.Fill(hills, render.Hex(0x121a30)))
	w.Spawn(transform.At(-8, 8.5), render.Fill(geom.Circle(0.7), render.Hex(0xe8ecf5)))
	w.Spawn(transform.At(0, -2), render.Fill(geom.Box(80, 4), render.Hex(0x1b2438)).WithOrder(2))

	lightFire(w, transform.At(0, 0.3))

	w.Spawn(transform.At(-6, 0.2), render.Fill(geom.Capsule(4.4, 0.6), render.Hex(0x39465e)).WithOrder(1))
	w.Spawn(transform.At(-6, 0.4), Emitter{
		Count: 900, Life: 2, Speed: 10.5, Spread: 0.11, Pull: geom.V(0, -10), Radius: 0.07, EndRadius: 0.05,
		Color: render.Hex(0xbfeaff).WithAlpha(150), EndColor: render.Hex(0x2f7bff), Blend: render.BlendAdd,
	})

	wand := w.Spawn(transform.At(6, 0), render.Fill(geom.Capsule(0.2, 5), render.Hex(0x55607a)))
	_, err := transform.SpawnChild(w, wand, transform.At(0, 2.5), Emitter{
		Count: 700, Life: 1.3, Speed: 4, Spread: 1.1, Pull: geom.V(0, -2.5), Radius: 0.08, EndRadius: 0.03,
		Color: render.Hex(0xffe9c4), EndColor: render.Hex(0xd040ff), Blend: render.BlendAdd,
	})
	if err != nil {
		return err
	}
	return frame.Systems().Add(schedule.System{Name: "sway", Phase: schedule.PrePhysics, Setup: func(s *schedule.Setup) schedule.Run {
		transforms := ecs.Write[transform.Transform](s)
		return func(c *schedule.Context) { transforms.Edit(wand).Rotation = 0.25 * math.Sin(c.Time.Elapsed) }
	}})
}

// lightFire layers smoke, flames and embers behind two logs.
func lightFire(w *ecs.World, at transform.Transform) {
	w.Spawn(at, Emitter{
		Count: 120, Life: 6, Speed: 1.5, Spread: 0.14, Width: 0.8, Pull: geom.V(0.1, 0), Radius: 0.3, EndRadius: 1.3,
		Color: render.Hex(0x8a7f86).WithAlpha(12), EndColor: render.Hex(0x566080).WithAlpha(8),
	})
	w.Spawn(at, Emitter{
		Count: 420, Life: 1.1, Speed: 1.8, Spread: 0.16, Width: 1.7, Pull: geom.V(0.15, 2.4), Radius: 0.46, EndRadius: 0.06,
		Color: render.Hex(0xff8a2a).WithAlpha(34), EndColor: render.Hex(0xff2410).WithAlpha(110), Blend: render.BlendAdd,
	})
	w.Spawn(at, Emitter{
		Count: 60, Life: 3, Speed: 2.8, Spread: 0.35, Width: 1, Pull: geom.V(0.3, 0), Radius: 0.05, EndRadius: 0.025,
		Color: render.Hex(0xffe08a), EndColor: render.Hex(0xff5a1f), Blend: render.BlendAdd,
	})
	for _, tilt := range []float64{-0.22, 0.22} {
		w.Spawn(at.Turned(tilt), render.Fill(geom.Capsule(2.6, 0.4), render.Hex(0x4a2c1d)).WithOrder(1))
	}
}
