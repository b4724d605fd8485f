package bench

import (
	"slices"
	"strings"
	"testing"
	"time"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync/profile"
)

func awakePyramid(backend driver.Backend) setup {
	return setup{scene: scenes.Pyramid(), n: scenes.Pyramid().Defaults.N, physics: backend, neverSleep: true}
}

func stepTime(report profile.Report) time.Duration {
	return report.Passes[slices.IndexFunc(report.Passes, func(p profile.PassReport) bool { return p.Name == "physics.step" })].Mean
}

// bridgeAgainstSolver takes both times from the same frames.
func bridgeAgainstSolver(b *testing.B, backend driver.Backend) {
	g := awakePyramid(backend).start(b)
	var report profile.Report
	compare(b, func() time.Duration {
		report = g.measure(50)
		return report.Total(profile.Bridge)
	}, func() time.Duration {
		return stepTime(report)
	})
	b.ReportMetric(report.Frame.Allocs, "allocs/frame")
}

func BenchmarkPyramidBridgeAgainstBox2D(b *testing.B) { bridgeAgainstSolver(b, nil) }

// againstPlainLoop returns a game and the same scene as a plainLoop, both warmed up.
func againstPlainLoop(b *testing.B, s setup, recorder *profile.Recorder) (*game, func()) {
	g := s.load(b, recorder)
	plain := plainLoop(g.frame.World())
	for range warmUp {
		g.tick()
		plain()
	}
	return g, plain
}

// The physics frame is all but the passes that draw. The two simulations stay at the same step.
func BenchmarkPyramidPhysicsAgainstPlainLoop(b *testing.B) {
	const frames = 20
	g, plain := againstPlainLoop(b, awakePyramid(nil), profile.NewRecorder())
	compare(b, func() (physicsFrame time.Duration) {
		for _, pass := range g.measure(frames).Passes {
			if !strings.HasPrefix(pass.Name, "render.") && pass.Name != "visibility.cull" {
				physicsFrame += pass.Mean
			}
		}
		return physicsFrame
	}, func() time.Duration {
		meanOf(uncounted(frames), plain)()
		return meanOf(frames, plain)()
	})
}

func BenchmarkSleepersAgainstPlainLoop(b *testing.B) {
	g, plain := againstPlainLoop(b, setup{scene: scenes.Sleepers(), n: 10_000, moving: 10}, nil)
	compare(b, meanOf(300, g.tick), meanOf(10, plain))
}

// plainLoop copies a world of boxes into ByteArena's Box2D, and returns the least
// that a game written on that would do in a frame: step, and read what is awake.
func plainLoop(w *ecs.World) func() {
	settings := physics.SettingsOf(w)
	world := b2.MakeB2World(b2.B2Vec2(settings.Gravity))
	world.SetAllowSleeping(!settings.NeverSleep)
	q := ecs.NewQuery(w)
	ecs.With[physics.Collider](q)
	var bodies []*b2.B2Body
	for _, e := range slices.SortedFunc(q.Entities(), ecs.Entity.Compare) {
		bodies = append(bodies, plainBody(&world, w, e))
	}
	poses := make([]geom.Pose, len(bodies))
	return func() {
		world.Step(settings.Step(), 8, 3)
		for i, body := range bodies {
			if body.IsAwake() {
				poses[i] = geom.Pose{Position: geom.Vec2(body.GetPosition()), Rotation: body.GetAngle()}
			}
		}
	}
}

func plainBody(world *b2.B2World, w *ecs.World, e ecs.Entity) *b2.B2Body {
	def := b2.MakeB2BodyDef()
	def.Position = b2.B2Vec2(ecs.Read[transform.Transform](w).MustGet(e).Position)
	if body, ok := ecs.Read[physics.Body](w).Get(e); ok && body.Type == physics.DynamicBody {
		def.Type, def.Awake, def.AllowSleep, def.FixedRotation = b2.B2BodyType.B2_dynamicBody, !body.Asleep, !body.NeverSleep, body.FixedRotation
		def.LinearVelocity = b2.B2Vec2(ecs.Read[physics.Velocity](w).MustGet(e).Linear)
	}
	collider, box, fixture := ecs.Read[physics.Collider](w).MustGet(e), b2.MakeB2PolygonShape(), b2.MakeB2FixtureDef()
	box.SetAsBox(collider.Shape.Size().X/2, collider.Shape.Size().Y/2)
	fixture.Shape, fixture.Density, fixture.Friction, fixture.Restitution = &box, collider.Density, collider.Friction, collider.Restitution
	body := world.CreateBody(&def)
	body.CreateFixtureFromDef(&fixture)
	return body
}
