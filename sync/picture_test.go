package sync_test

import (
	"image"
	"math"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

var (
	red, green, blue, black = render.Hex(0xff0000), render.Hex(0x00ff00), render.Hex(0x0000ff), render.Hex(0x000000)
	unitBox                 = geom.Box(1, 1)
)

// filmed is a game without gravity. Its camera spans 20 m by 2 m, at 40 pixels a metre.
type filmed struct {
	*game
	camera     ecs.Entity
	sight      render.Sight
	transforms ecs.Store[transform.Transform]
}

func inBothModes(t *testing.T, test func(t *testing.T, g filmed)) {
	t.Helper()
	for _, mode := range []string{"dirty", "full"} {
		t.Run(mode, func(t *testing.T) {
			g := newGame(t, sync.Config{Physics: box2d.New(), Render: soft.New(), Full: mode == "full"})
			physics.SettingsOf(g.w).Gravity, g.size = geom.Vec2{}, image.Pt(800, 80)
			camera := g.w.Spawn(render.Camera{Height: 2, Background: black})
			test(t, filmed{g, camera, render.SightOf(g.w), ecs.Component[transform.Transform](g.w)})
		})
	}
}

func (g filmed) mover(x, speed float64, color render.Color) ecs.Entity {
	return g.w.Spawn(transform.At(x, 0), physics.Dynamic(), physics.Solid(unitBox),
		physics.Velocity{Linear: geom.V(speed, 0)}, render.Fill(unitBox, color))
}

// drawnAt returns the middle and the width of a primary colour along the picture's
// middle row, in metres from its centre. Soft edges make both finer than a pixel.
func (g filmed) drawnAt(color render.Color) (x, width float64) {
	const pixelsPerMeter = 40
	picture, err := g.Render().Picture()
	g.must(err)
	channel, row := map[render.Color]int{red: 0, green: 1, blue: 2}[color], picture.Pix[picture.Stride*g.size.Y/2:]
	for i := range g.size.X {
		cover := float64(row[4*i+channel]) / 255
		x, width = x+cover*(float64(i-g.size.X/2)+0.5), width+cover
	}
	return x / max(width, 1) / pixelsPerMeter, width / pixelsPerMeter
}

// wantDrawn allows a tenth of a pixel.
func (g filmed) wantDrawn(color render.Color, x, width float64) {
	g.t.Helper()
	if gotX, gotWidth := g.drawnAt(color); !(math.Abs(gotX-x) < 0.0025 && math.Abs(gotWidth-width) < 0.0025) {
		g.t.Errorf("%v is drawn %.4f wide at %.4f, want %.4f wide at %.4f", color, gotWidth, gotX, width, x)
	}
}

func TestTeleportsAndSpawnsAreDrawnWhereTheyAre(t *testing.T) {
	for _, steps := range []int{0, 1} {
		inBothModes(t, func(t *testing.T, g filmed) {
			body := g.mover(0, 0, red)
			ecs.Write[physics.Velocity](g.w).Edit(body).Linear.Y = 1 // so that it is being interpolated
			_, err := transform.SpawnChild(g.w, body, transform.At(1, 0), render.Fill(unitBox, green))
			g.must(err)
			g.run(3)

			g.transforms.Edit(body).Position.X, g.transforms.Edit(g.camera).Position.X = 100, 100
			g.mover(50, 0, blue)
			g.w.Spawn(transform.At(50, 0), render.Camera{Height: 2, Background: black, Viewport: render.Viewport{Width: 0.2, Height: 1}})
			want(t, "steps", g.tick(time.Duration(steps)*step+step/2), steps)
			g.wantDrawn(red, 0, 1)
			g.wantDrawn(green, 1, 1)
			g.wantDrawn(blue, -8, 1) // the middle of the second camera's viewport
		})
	}
}

func TestAFollowedBodyKeepsItsPlaceInThePicture(t *testing.T) {
	inBothModes(t, func(_ *testing.T, g filmed) {
		runner, drawn := g.mover(0, 6, red), transform.DrawnOf(g.w)
		g.w.Spawn(transform.At(5, 0), render.Sprite{Shape: unitBox, Color: green, Blend: render.BlendAdd})
		g.on(schedule.PostPhysics, func(*schedule.Context) {
			g.transforms.Edit(g.camera).Position.X = drawn.Affine(runner).Origin.X + 2
		})
		g.tick(step)
		for i := range 30 {
			g.tick(time.Duration(7+16*(i%2)) * time.Millisecond)
			g.wantDrawn(red, -2, 1)
			g.wantDrawn(green, 3-6*(g.time().Elapsed-1.0/60), 1) // the scenery goes by evenly
		}
	})
}

func TestASpriteThatGrowsIntoViewIsDrawnInThatFrame(t *testing.T) {
	for name, test := range map[string]struct {
		shape geom.Shape
		grow  func(g filmed, parent, e ecs.Entity)
	}{
		"widened": {unitBox, func(g filmed, _, e ecs.Entity) { ecs.Write[render.Sprite](g.w).Edit(e).Shape = geom.Box(6, 1) }},
		"scaled":  {unitBox, func(g filmed, parent, _ ecs.Entity) { g.transforms.Edit(parent).Scale = geom.V(6, 6) }},
		"turned":  {geom.Box(1, 6), func(g filmed, _, e ecs.Entity) { g.transforms.Edit(e).Rotation = math.Pi / 2 }},
	} {
		t.Run(name, func(t *testing.T) {
			inBothModes(t, func(t *testing.T, g filmed) {
				parent := g.w.Spawn(transform.At(12, 0))
				e, err := transform.SpawnChild(g.w, parent, transform.At(0, 0), render.Fill(test.shape, red))
				g.must(err)
				g.run(2)
				want(t, "on screen at first", g.sight.OnScreen(e), false)
				test.grow(g, parent, e)
				g.run(1)
				want(t, "on screen", g.sight.OnScreen(e), true)
				g.wantDrawn(red, 9.5, 1)
			})
		})
	}
}

func TestABodyIsDrawnInViewAfterItsStepHasLeftIt(t *testing.T) {
	inBothModes(t, func(t *testing.T, g filmed) {
		bullet := g.mover(9, 108, red) // 1.8 m a step
		g.tick(step + step/4)
		want(t, "simulated beyond the view", g.transforms.MustGet(bullet).Position.X > 10.7, true)
		g.wantDrawn(red, 9.45, 1)
		g.run(1)
		want(t, "on screen a step later", g.sight.OnScreen(bullet), false)
	})
}

func TestNewcomersInheritNoSightOrMotionFromTheDead(t *testing.T) {
	for _, steps := range []int{0, 1} {
		inBothModes(t, func(t *testing.T, g filmed) {
			a, view := g.mover(0, 30, red), g.sight.Track(g.camera)
			g.run(3)
			wantChanges(t, view, []ecs.Entity{a}, nil)

			g.w.Destroy(a)
			g.w.Destroy(a)
			b, c := g.mover(-5, 0, green), g.mover(40, 0, blue)
			want(t, "the index is reused", b.Index(), a.Index())
			want(t, "seen before the next picture", g.sight.OnScreen(a) || g.sight.OnScreen(b) || g.sight.OnScreen(c), false)
			g.tick(time.Duration(steps)*step + step/2)
			wantChanges(t, view, []ecs.Entity{b}, []ecs.Entity{a})
			want(t, "the far one is seen", g.sight.OnScreen(c), false)
			g.wantDrawn(red, 0, 0)
			g.wantDrawn(green, -5, 1)
		})
	}
}

func TestAStillWorldUnderAMovingCameraUploadsNothing(t *testing.T) {
	inBothModes(t, func(t *testing.T, g filmed) {
		for x := range 10 {
			g.w.Spawn(transform.At(30*float64(x), 0), render.Fill(unitBox, red))
		}
		g.run(1)
		want(t, "records at first", g.recorder.Last("render.upload").Sent, 10)
		for x := 1; x < 10; x++ {
			g.transforms.Edit(g.camera).Position.X = 29 * float64(x)
			g.run(1)
			want(t, "uploaded", g.recorder.Last("render.upload"), profile.Counts{})
			want(t, "transient records", g.recorder.Last("render.submit").Sent, 0)
			g.wantDrawn(red, float64(x), 1)
		}
	})
}
