package sync_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// actor is a script whose hooks a test fills in.
type actor struct {
	script.Base
	attach, ready, update, fixed, detach, touch func(*actor)
}

func (a *actor) do(hook func(*actor)) {
	if hook != nil {
		hook(a)
	}
}

func (a *actor) Attach()                    { a.do(a.attach) }
func (a *actor) Ready()                     { a.do(a.ready) }
func (a *actor) Update(float64)             { a.do(a.update) }
func (a *actor) FixedUpdate(float64)        { a.do(a.fixed) }
func (a *actor) ContactBegin(contact.Begin) { a.do(a.touch) }
func (a *actor) Detach()                    { a.do(a.detach) }

func (g *game) cast(class string, hooks actor, options ...script.Option) script.Scripts {
	g.t.Helper()
	g.must(script.Register(g.w, script.NewClass(class, func() *actor { return new(hooks) }, options...)))
	return script.Use(class)
}

func weightless(t *testing.T) *game {
	t.Helper()
	return weightlessOn(t, newBox2D)
}

func weightlessOn(t *testing.T, create engine) *game {
	t.Helper()
	g := newGame(t, sync.Config{Physics: create(), Audit: true})
	physics.SettingsOf(g.w).Gravity = geom.Vec2{}
	return g
}

func TestLoadingAttachesTheWholeSceneBeforeAnyScriptIsReady(t *testing.T) {
	g := weightless(t)
	var calls []string
	note := func(mark string) func(*actor) {
		return func(a *actor) { calls = append(calls, mark+g.w.Name(a.Entity())) }
	}
	g.cast("Actor", actor{attach: note("+"), ready: note("!"), detach: note("-")})
	file := strings.ReplaceAll(`{"version": 1, "entities": [
		{"name": "a", SCRIPT, "children": [{"name": "b", SCRIPT, "children": [{"name": "c", SCRIPT}]}]},
		{"name": "z", SCRIPT}]}`, "SCRIPT", `"components": {"Scripts": {"Actor": {}}}`)
	_, err := sync.NewRegistry().Load(g.w, fstest.MapFS{"level.json": {Data: []byte(file)}}, "level.json")
	g.must(err)
	g.must(g.Close())
	want(t, "the hooks", strings.Join(calls, " "), "+a +b +c +z !c !b !a !z -c -b -a -z")
}

func TestAScriptThatDestroysItsEntityCostsTheOthersNoUpdate(t *testing.T) {
	g := weightless(t)
	var updates [4]int
	detaches := 0
	component := g.cast("Counter", actor{
		update: func(a *actor) {
			i := a.Entity().Serial() - 1
			if updates[i]++; i == 1 && updates[i] == 3 {
				a.World().Destroy(a.Entity())
			}
		},
		detach: func(*actor) { detaches++ },
	})
	for range updates {
		g.w.Spawn(component)
	}
	g.run(5)
	want(t, "updates", updates, [4]int{5, 3, 5, 5})
	want(t, "detaches", detaches, 1)
}

func TestABulletScriptThatHitsTwoTargetsDiesOnce(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g := weightlessOn(t, create)
		hits, detaches, contacts := 0, 0, 0
		ecs.Subscribe(g.w, func(ecs.Entity, contact.Event) { contacts++ })
		crate(g.w, 2, 0.55)
		crate(g.w, 2, -0.55)
		g.w.Spawn(transform.At(0, 0), physics.Dynamic(), physics.Solid(geom.Box(0.5, 0.5)), g.cast("Bullet", actor{
			ready: func(a *actor) { script.Edit[physics.Velocity](a).Linear.X = 10 },
			touch: func(a *actor) {
				hits++
				a.World().Destroy(a.Entity())
				for i := range 3 {
					crate(a.World(), float64(-10-2*i), 0)
				}
			},
			detach: func(*actor) { detaches++ },
		}, script.Requires[physics.Body]()))
		for i := 0; i < 60 && hits == 0; i++ {
			g.run(1)
		}
		want(t, "contacts in the step of the hit", contacts, 2)
		g.run(3)
		bodies := ecs.NewQuery(g.w)
		ecs.With[physics.Body](bodies)
		want(t, "hits, detaches and bodies", [3]int{hits, detaches, bodies.Count()}, [3]int{1, 1, 5})
	})
}

func TestAScriptSeesEachPressInOneFixedUpdate(t *testing.T) {
	for _, frames := range [][]int{{5, 5, 5, 5}, {60}} {
		g := weightless(t)
		physics.SettingsOf(g.w).Hz = 50
		jumps := 0
		g.w.Spawn(g.cast("Jumper", actor{fixed: func(a *actor) {
			want(t, "dt", a.Time().Delta, 0.02)
			if a.Input().Pressed(input.KeySpace) {
				jumps++
			}
		}}))
		g.input.Press(input.KeySpace)
		g.input.Release(input.KeySpace)
		for _, ms := range frames {
			g.tick(time.Duration(ms) * time.Millisecond)
		}
		want(t, "jumps", jumps, 1)
	}
}

func TestAScriptSeesAPushOfTheStickAsOnePressOfAnAction(t *testing.T) {
	for _, frames := range [][]int{{5, 5, 5, 5, 20}, {60, 20}} {
		g := weightless(t)
		physics.SettingsOf(g.w).Hz = 50
		jumps := 0
		g.w.Spawn(g.cast("Jumper", actor{fixed: func(a *actor) {
			if a.Actions().Pressed("jump") {
				jumps++
			}
		}}))
		*ecs.WriteResource[input.Bindings](g.w) = input.Bindings{"jump": {input.KeySpace, input.PadLeftStickUp}}
		for _, ms := range frames {
			g.input.Pad(2).MoveSticks(geom.V(0, 0.9), geom.Vec2{})
			g.tick(time.Duration(ms) * time.Millisecond)
		}
		want(t, "jumps", jumps, 1)
	}
}

func TestACameraScriptDoesNotJitter(t *testing.T) {
	g := weightless(t)
	runner, drawn := crate(g.w, 0, 0), transform.DrawnOf(g.w)
	ecs.Write[physics.Velocity](g.w).Edit(runner).Linear.X = 6
	camera := g.w.Spawn(transform.At(0, 0), g.cast("Follow", actor{update: func(a *actor) {
		a.Transform().Position = a.Drawn(runner).Origin.Add(geom.V(2, 0))
	}}, script.AfterPhysics()))
	for i := range 100 {
		g.tick(time.Duration(7+16*(i%2)) * time.Millisecond)
		if offset := drawn.Affine(camera).Origin.X - drawn.Affine(runner).Origin.X; math.Abs(offset-2) > 1e-9 {
			t.Fatalf("frame %d: the body is drawn %v from the camera", i, offset)
		}
	}
	want(t, "the body ran", drawn.Affine(runner).Origin.X > 8, true)
}

func TestEachScriptClassHasAProfileRowAndNoScriptsHaveNone(t *testing.T) {
	g := newGame(t, sync.Config{})
	rows := func() (names []string) {
		for _, row := range g.recorder.Report().Passes {
			if strings.HasPrefix(row.Name, "script") {
				names = append(names, row.Name)
			}
		}
		return names
	}
	one, other := g.cast("One", actor{}), g.cast("Other", actor{})
	g.run(2)
	want(t, "rows", len(rows()), 0)
	g.w.Spawn(one)
	g.w.Spawn(one)
	g.w.Spawn(other)
	g.run(5)
	want(t, "rows", fmt.Sprint(rows()), "[scripts.update script.One script.Other scripts.fixed scripts.after scripts.draw]")
	want(t, "calls of Update and FixedUpdate", g.recorder.Last("script.One").Visited, 4)
	want(t, "allocations", testing.AllocsPerRun(20, func() { g.tick(step) }), 0)
}

func TestAFrameVisitsOnlyTheScriptsThatRun(t *testing.T) {
	g, updates := newGame(t, sync.Config{}), 0
	class := g.cast("One", actor{update: func(*actor) { updates++ }})
	var all []ecs.Entity
	for range 900 {
		all = append(all, g.w.Spawn(class))
	}
	g.run(1)
	for i := range 300 {
		script.SetEnabled(g.w, all[3*i], "One", false)
		ecs.Component[script.Scripts](g.w).SetEnabled(all[3*i+1], false)
		g.w.SetActive(all[3*i+2], false)
	}
	g.run(1)
	script.SetEnabled(g.w, all[0], "One", true)
	g.run(1)
	want(t, "updates", updates, 901)
	want(t, "visits for Update and FixedUpdate", g.recorder.Last("script.One").Visited, 2)
}
