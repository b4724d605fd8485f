package script_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
)

// tree is a over b and d, and b over c, with an entity that has no script between b and c.
func tree() *ecs.Prefab {
	node := func(name string, children ...*ecs.Prefab) *ecs.Prefab {
		return &ecs.Prefab{Name: name, Components: []any{script.Use("Probe")}, Children: children}
	}
	return node("a", node("b", &ecs.Prefab{Children: []*ecs.Prefab{node("c")}}), node("d"))
}

const treeStarts = "Attach:a Attach:b Attach:c Attach:d Ready:c Ready:b Ready:d Ready:a"

func TestAPrefabAttachesParentsFirstAndReadiesChildrenFirst(t *testing.T) {
	s := probed(t)
	root := s.Instantiate(tree())
	s.wantLog(treeStarts)
	s.Destroy(root)
	s.wantLog("Detach:c Detach:b Detach:d Detach:a")
}

func TestAGroupAttachesWholeBeforeAnyIsReadyWhicheverIsOlder(t *testing.T) {
	s := probed(t)
	s.Defer(func() {
		c, b, a := s.spawn("c"), s.spawn("b"), s.spawn("a")
		s.spawn("z")
		_, _ = s.SetParent(c, b), s.SetParent(b, a)
		s.wantLog("")
	})
	s.wantLog("Attach:a Attach:b Attach:c Attach:z Ready:c Ready:b Ready:a Ready:z")
}

func TestReplacingAClassDetachesAllThenAttachesAllThenReadies(t *testing.T) {
	s := probed(t)
	s.Instantiate(tree())
	s.log = nil
	s.register(s.probe("Probe", "2"))
	s.wantLog("Detach:c Detach:b Detach:d Detach:a Attach:a2 Attach:b2 Attach:c2 Attach:d2 Ready:c2 Ready:b2 Ready:d2 Ready:a2")
	script.Unregister(s.World, "Probe")
	s.wantLog("Detach:c2 Detach:b2 Detach:d2 Detach:a2")
	s.register(s.probe("Probe", ""))
	s.wantLog(treeStarts)
}

func TestAClassCanBeReplacedFromItsOwnUpdate(t *testing.T) {
	s := probed(t)
	s.spawn("a")
	s.spawn("b")
	s.log = nil
	s.on["Update"] = func(*probe) { s.register(s.probe("Probe", "2")) }
	s.frame()
	s.wantLog("Update:a Detach:a Detach:b Attach:a2 Attach:b2 Ready:a2 Ready:b2 FixedUpdate:a2 FixedUpdate:b2 Draw:a2 Draw:b2")
}

func TestHooksGoByPhaseThenClassThenAge(t *testing.T) {
	s := probed(t)
	s.register(s.probe("Late", "!", script.AfterPhysics()))
	old := s.Spawn(ecs.Name("a"))
	s.spawn("b", health{})
	script.Add(s.World, old, "Late")
	script.Add(s.World, old, "Probe")
	s.log = nil
	s.frame()
	s.wantLog("Update:a Update:b FixedUpdate:a FixedUpdate:b FixedUpdate:a! Update:a! Draw:a Draw:b Draw:a!")
	want(t, "removed", script.Remove(s.World, old, "Probe"), true)
	s.wantLog("Detach:a")
	ecs.Component[script.Scripts](s.World).Remove(old)
	s.wantLog("Detach:a!")
}

func TestClassesAddedInsideALoopAllArrive(t *testing.T) {
	s := probed(t)
	s.register(s.probe("Other", "!"))
	e := s.Spawn(ecs.Name("a"))
	s.Defer(func() {
		script.Add(s.World, e, "Probe")
		script.Add(s.World, e, "Other")
	})
	s.wantLog("Attach:a Attach:a! Ready:a Ready:a!")
}

func TestWhatAHookSpawnsIsReadyAtOnceAndUpdatesFromTheNextFrame(t *testing.T) {
	s := probed(t)
	s.spawn("x")
	s.log = nil
	s.on["Update"] = func(*probe) {
		delete(s.on, "Update")
		want(t, "state", s.state(s.spawn("y")), script.Ready)
	}
	s.frame()
	s.wantLog("Update:x Attach:y Ready:y FixedUpdate:x FixedUpdate:y Draw:x Draw:y")
}

func TestDestroyingFromAttachSparesWhatHadNotAttached(t *testing.T) {
	s := probed(t)
	s.on["Attach"] = func(p *probe) {
		want(t, "state", s.state(p.Entity()), script.Attached)
		if s.Name(p.Entity()) == "b" {
			s.Destroy(p.Entity())
			p.Transform().Position.X = p.Position().X + 1
		}
	}
	s.Instantiate(tree())
	s.wantLog("Attach:a Attach:b Detach:b Attach:d Ready:d Ready:a")
}

func TestAScriptThatSpawnsItselfIsStopped(t *testing.T) {
	s := probed(t)
	s.on["Ready"] = func(*probe) { s.spawn("again") }
	s.spawn("first")
	want(t, "entities", s.Len(), 257)
	s.frame()
	s.wantErrors("a chain of 256 scripts")
}

func TestEveryWayOfSwitchingOffCounts(t *testing.T) {
	for name, set := range map[string]func(*ecs.World, ecs.Entity, bool){
		"entity":    func(w *ecs.World, e ecs.Entity, on bool) { w.SetActive(e, on) },
		"component": func(w *ecs.World, e ecs.Entity, on bool) { ecs.Component[script.Scripts](w).SetEnabled(e, on) },
		"script":    func(w *ecs.World, e ecs.Entity, on bool) { script.SetEnabled(w, e, "Probe", on) },
		"edit":      func(w *ecs.World, e ecs.Entity, on bool) { (*ecs.Write[script.Scripts](w).Edit(e))[0].Disabled = !on },
	} {
		t.Run(name, func(t *testing.T) {
			s := probed(t)
			e := s.spawn("a")
			s.log = nil
			set(s.World, e, false)
			s.frame()
			ecs.SenderOf[contact.Begin](s.World).SendTo(e, contact.Begin{})
			s.frame()
			s.wantLog("Disabled:a")
			set(s.World, e, true)
			s.frame()
			s.wantLog("Enabled:a Update:a FixedUpdate:a Draw:a")
		})
	}
}

func TestEntitiesOfOneSpawnerShareNothing(t *testing.T) {
	s := probed(t)
	spawner := ecs.NewSpawner(s.World, ecs.Name("a"), script.Use("Probe"))
	first, second := spawner.Spawn(), spawner.Spawn()
	(*ecs.Write[script.Scripts](s.World).Edit(first))[0].Class = "Gone"
	s.frame()
	s.wantErrors(`entity 1 "a": script "Gone": no such class is registered (known: Probe)`)
	want(t, "states", [2]script.State{s.state(first), s.state(second)}, [2]script.State{script.Unbound, script.Ready})
}

func TestScriptsAreDormantInEditMode(t *testing.T) {
	s := probed(t)
	running := s.spawn("x")
	s.log = nil
	schedule.SetMode(s.World, schedule.Edit)
	root := s.Instantiate(tree())
	ecs.SenderOf[contact.Begin](s.World).SendTo(running, contact.Begin{})
	s.frame()
	s.SetActive(running, false)
	s.frame()
	s.wantLog("")
	want(t, "state", s.state(root), script.Unbound)
	schedule.SetMode(s.World, schedule.Play)
	s.frame()
	s.log = s.log[:10]
	s.wantLog(treeStarts + " Disabled:x Update:a")
}

func TestDetachAllLetsScriptsStartAfresh(t *testing.T) {
	s := probed(t)
	s.Instantiate(tree())
	s.log = nil
	script.DetachAll(s.World)
	s.wantLog("Detach:c Detach:b Detach:d Detach:a")
	s.frame()
	s.log = s.log[:8]
	s.wantLog(treeStarts)
}

func TestAnUnknownClassIsReportedOnceAndBindsWhenRegistered(t *testing.T) {
	s := newStage(t, schedule.Config{})
	e := s.spawn("a")
	s.wantErrors()
	s.frame()
	script.SetEnabled(s.World, e, "Probe", true)
	s.frame()
	s.wantErrors(`entity 1 "a": script "Probe": no such class is registered`)
	s.register(s.probe("Probe", ""))
	s.wantLog("Attach:a Ready:a")
}

func TestAClassListedTwiceRunsOnce(t *testing.T) {
	s := probed(t)
	e := s.Spawn(ecs.Name("a"), script.Scripts{{Class: "Probe"}, {Class: "Probe"}})
	s.frame()
	script.SetEnabled(s.World, e, "Probe", true)
	s.frame()
	s.wantErrors("has this class twice")
	want(t, "updates", strings.Count(strings.Join(s.log, " "), " Update"), 2)
}

func TestAScriptWaitsForWhatItRequires(t *testing.T) {
	s := newStage(t, schedule.Config{})
	s.register(s.probe("Probe", "", script.Requires[health]()))
	e, healths := s.spawn("a"), ecs.Component[health](s.World)
	for range 2 {
		s.frame()
		s.frame()
		s.wantErrors(`entity 1 "a": script "Probe": it requires the component health`)
		healths.Add(e, health{3})
		s.wantLog("Attach:a Ready:a")
		s.frame()
		s.log = nil
		s.on["Detach"] = func(p *probe) { want(t, "points in Detach", script.Edit[health](p).Points, 3) }
		healths.Remove(e)
		s.wantLog("Detach:a")
	}
}

func TestDetachEndsSubscriptions(t *testing.T) {
	s := probed(t)
	other := s.Spawn()
	var subscription *ecs.Subscription
	s.on["Ready"] = func(p *probe) {
		subscription = script.Subscribe(p, func(ecs.Entity, health) { p.note("Any") })
		script.SubscribeTo(p, other, func(health) { p.note("Other") })
		p.Own(s.OnDestroyed(func(ecs.Entity) { p.note("Destroyed") }))
	}
	e := s.spawn("a")
	s.log = nil
	provoke := func() {
		ecs.SenderOf[health](s.World).SendTo(other, health{})
		s.Deliver()
		s.Destroy(s.Spawn())
	}
	provoke()
	s.wantLog("Other:a Any:a Destroyed:a")
	script.Remove(s.World, e, "Probe")
	provoke()
	s.wantLog("Detach:a")
	want(t, "cancelled", subscription.Canceled(), true)
}

func TestAPanicInAnyHookFailsThatScriptAlone(t *testing.T) {
	hooks := strings.Fields("Attach Ready Update FixedUpdate Draw ContactBegin ContactEnd SensorEnter SensorExit Disabled Enabled Detach")
	for i, hook := range hooks {
		t.Run(hook, func(t *testing.T) {
			s := probed(t)
			s.on[hook] = func(p *probe) {
				if s.Name(p.Entity()) == "bad" {
					panic("oops")
				}
			}
			bad, good := s.spawn("bad"), s.spawn("good")
			s.frame()
			for _, e := range []ecs.Entity{bad, good} {
				ecs.SenderOf[contact.Begin](s.World).SendTo(e, contact.Begin{})
				ecs.SenderOf[contact.End](s.World).SendTo(e, contact.End{})
				ecs.SenderOf[contact.Enter](s.World).SendTo(e, contact.Enter{})
				ecs.SenderOf[contact.Exit](s.World).SendTo(e, contact.Exit{})
				s.Deliver()
				s.SetActive(e, false)
				s.SetActive(e, true)
				want(t, "failed", s.state(e) == script.Failed, e == bad && hook != "Detach")
				s.Destroy(e)
			}
			s.wantErrors(`entity 1 "bad": script "Probe": ` + hook + " panicked: oops")
			calls := map[string][]string{}
			for _, entry := range s.log {
				called, name, _ := strings.Cut(entry, ":")
				calls[name] = append(calls[name], called)
			}
			wanted := slices.Compact(append(slices.Clone(hooks[:i+1]), "Detach"))
			if !slices.Equal(calls["good"], hooks) || !slices.Equal(calls["bad"], wanted) {
				t.Errorf("the calls are %v", calls)
			}
		})
	}
}

func TestAFailedScriptStartsAfreshWhenEnabled(t *testing.T) {
	s := probed(t)
	s.on["Ready"] = func(p *probe) { p.Transform() }
	e := s.spawn("a")
	s.wantErrors("entity 1 has no Transform")
	ecs.Component[transform.Transform](s.World).Add(e, transform.At(0, 0))
	script.SetEnabled(s.World, e, "Probe", true)
	s.wantLog("Attach:a Ready:a Detach:a Attach:a Ready:a")
	want(t, "state", s.state(e), script.Ready)
}

func TestABadConstructorIsReported(t *testing.T) {
	shared := &tuned{}
	for message, construct := range map[string]func() *tuned{
		"returned nil":          func() *tuned { return nil },
		"before it had an enti": func() *tuned { c := &tuned{}; c.World(); return c },
		"already in use":        func() *tuned { return shared },
	} {
		s := newStage(t, schedule.Config{})
		s.register(script.NewClass("First", func() *tuned { return shared }), script.NewClass("Second", construct))
		e := s.Spawn(script.Use("Second", script.Props{"speed": 1}))
		if message == "already in use" {
			s.Spawn(script.Use("First"))
		}
		s.frame()
		s.wantErrors(message)
		script.Properties(s.World, e, "Second")
	}
}
