package scenes_test

import (
	"image"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

// hold presses keys, runs frames of one step each, and lets go.
func (r rig) hold(frames int, keys ...input.Key) {
	var in input.State
	for _, key := range keys {
		in.Press(key)
	}
	for range frames {
		r.SingleStep()
		r.tick(0, &in)
	}
}

func (r rig) tick(elapsed time.Duration, in *input.State) {
	if err := r.Tick(elapsed, in, image.Pt(320, 180)); err != nil {
		r.tb.Fatal(err)
	}
	in.ClearEvents()
}

func (r rig) at(name string) geom.Vec2 {
	return transform.Resolve(r.World(), r.World().Find(name)).Pose().Position
}

func (r rig) text(name string) string {
	return ecs.Read[render.Text](r.World()).MustGet(r.World().Find(name)).Content
}

func (r rig) put(name string, x, y float64) {
	e := r.World().Find(name)
	ecs.Write[transform.Transform](r.World()).Edit(e).Position = geom.V(x, y)
	ecs.Write[physics.Body](r.World()).Edit(e).Teleport = true
}

func TestThePlatformerIsPlayedWithTheKeys(t *testing.T) {
	r := build(t, scenes.Platformer(), scenes.Params{N: 3}, sync.Config{})
	near := func(what string, got, want float64) {
		t.Helper()
		if math.Abs(got-want) > 0.25 {
			t.Fatalf("%s is %.2f, want %.2f", what, got, want)
		}
	}
	r.hold(60, input.KeyD)
	r.hold(30)
	near("x after a second's run", r.at("player").X, 5)
	r.hold(70, input.KeySpace)
	near("y after a jump up through a ledge", r.at("player").Y, 2.2+0.65)
	r.hold(1, input.KeyDown)
	r.hold(60)
	near("y after dropping through it", r.at("player").Y, 0.65)

	before, gems := r.text("score of player"), len(places(r, func(c physics.Collider) bool { return c.Sensor }))
	r.hold(90, input.KeyRight)
	left := len(places(r, func(c physics.Collider) bool { return c.Sensor }))
	if after := r.text("score of player"); before != "Gems: 1" || after != "Gems: 5" || left != gems-4 {
		t.Errorf("a row of 4 gems took the score from %q to %q, and the gems from %d to %d", before, after, gems, left)
	}

	r.put("player", 33, -2)
	r.hold(90)
	near("x after a fall into the river", r.at("player").X, 24)
	near("y after it", r.at("player").Y, 0.65)
}

func TestLeftAloneThePlayerCrossesTheCourseAndComesBack(t *testing.T) {
	r := build(t, scenes.Platformer(), scenes.Params{N: 3, Seed: 1}, sync.Config{})
	reached := false
	for range 3000 {
		r.step(1)
		at := r.at("player")
		if at.Y < 0 {
			t.Fatalf("the player fell in at %v", at)
		}
		if reached = reached || at.X > 72; reached && at.X < 0 {
			return
		}
	}
	t.Errorf("the player is at %v; reached the far end: %v", r.at("player"), reached)
}

func TestTheCameraFollowsWithoutJitterThroughUnevenFrames(t *testing.T) {
	r := build(t, scenes.Platformer(), scenes.Params{N: 1}, sync.Config{})
	w := r.World()
	drawn, player, camera := transform.DrawnOf(w), w.Find("player"), w.Find("camera of player")
	var in input.State
	in.Press(input.KeyRight)
	for i := range 140 {
		r.tick(time.Duration(7+i%2*16)*time.Millisecond, &in)
		view, _ := render.ViewsOf(w).Of(camera)
		if lead := drawn.Affine(player).Apply(geom.Vec2{}).X - view.Pose.Position.X; i > 40 && math.Abs(lead-1.5) > 1e-9 {
			t.Fatalf("in frame %d the player is drawn %v m from the centre, want 1.5", i, lead)
		}
	}
}

func TestSplitscreenGivesEachPlayerKeysAViewAndAScore(t *testing.T) {
	r := build(t, scenes.Splitscreen(), scenes.Params{N: 3}, sync.Config{})
	r.hold(1, input.KeyS, input.KeyDown)
	second := r.at("player 2")
	r.hold(170, input.KeyD)
	if first := r.at("player 1"); first.X < 15 || r.at("player 2").Sub(second).Len() > 0.05 {
		t.Errorf("D took the first player to %v, and the second from %v to %v", first, second, r.at("player 2"))
	}
	if one, two := r.text("score of player 1"), r.text("score of player 2"); one != "Gems: 4" || two != "Gems: 0" {
		t.Errorf("the scores are %q and %q", one, two)
	}
	r.hold(30, input.KeyLeft)
	if at := r.at("player 2"); at.X > second.X-2 {
		t.Errorf("Left took the second player from %v to %v", second, at)
	}
	if seen := r.seen(places(r, every[physics.Mover])); !slices.Equal(seen, []int{1, 1}) {
		t.Errorf("the views hold %v players, want one each", seen)
	}
}

func TestTheCarCrossesTheBridgeBothWaysAndObeysTheKeys(t *testing.T) {
	r := build(t, scenes.Joints(), scenes.Params{N: 3, Seed: 1}, sync.Config{})
	chassis := r.World().Find("chassis")
	for _, side := range []float64{1, -1} {
		for steps := 0; side*r.at("chassis").X < 9; steps++ {
			if r.step(1); steps > 600 || !r.World().Alive(chassis) {
				t.Fatalf("after %d steps the car is at %v, or was replaced", steps, r.at("chassis"))
			}
		}
	}
	r.hold(1, input.KeyRight)
	r.hold(150)
	parked := r.at("chassis")
	if r.hold(30); r.at("chassis").Sub(parked).Len() > 0.2 {
		t.Errorf("with no key down the car went on from %v to %v", parked, r.at("chassis"))
	}
	if r.hold(120, input.KeyRight); r.at("chassis").X < parked.X+3 {
		t.Errorf("Right took the car from %v to %v", parked, r.at("chassis"))
	}
}

type standstill struct{ script.Base }

func TestScriptedRunsItsOwnScriptsUnlessTheyAreReplaced(t *testing.T) {
	r := build(t, scenes.Scripted(), scenes.Params{}, sync.Config{})
	if r.hold(40, input.KeyLeft); r.text("score") != "Gems: 1" {
		t.Errorf("after a run to %v the score is %q", r.at("player"), r.text("score"))
	}

	w := ecs.NewWorld()
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	gem := script.NewClass("Gem", func() *standstill { return &standstill{} })
	if err := script.Register(w, gem); err != nil {
		t.Fatal(err)
	}
	if err := scenes.Scripted().Build(frame, scenes.Params{}); err != nil {
		t.Fatal(err)
	}
	rig{frame, t}.step(1)
	if _, replaced := script.Find[*standstill](w, w.Find("gem")); !replaced {
		t.Error("the built-in class took the place of the one that was there")
	}
}

func TestScenesOutliveTheLossOfAnyEntity(t *testing.T) {
	for _, s := range []scenes.Scene{scenes.Joints(), scenes.Splitscreen(), scenes.Boids(), scenes.Churn()} {
		t.Run(s.Name, func(t *testing.T) {
			r := build(t, s, scenes.Params{N: 2}, sync.Config{})
			r.step(60)
			q := ecs.NewQuery(r.World())
			ecs.With[transform.Transform](q)
			for i, e := range slices.Collect(q.Entities()) {
				if r.World().Destroy(e); i%8 == 0 {
					r.step(1)
				}
			}
			r.step(130)
		})
	}
}
