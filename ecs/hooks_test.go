package ecs_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
)

type hookLog []string

func (l *hookLog) note(what string) func(ecs.Entity) {
	return func(ecs.Entity) { *l = append(*l, what) }
}

func (l *hookLog) follow(t *ecs.Type) {
	t.OnAdded(l.note("+" + t.String()))
	t.OnEnabled(l.note("on:" + t.String()))
	t.OnDisabled(l.note("off:" + t.String()))
	t.OnRemoved(l.note("-" + t.String()))
}

func (l *hookLog) take() string {
	defer func() { *l = nil }()
	return strings.Join(*l, " ")
}

func TestHooksOverAnEntitysLife(t *testing.T) {
	w := ecs.NewWorld()
	var log hookLog
	log.follow(ecs.TypeOf[Position](w))
	log.follow(ecs.TypeOf[Health](w))
	w.OnInitialized(log.note("initialized"))
	w.OnActivated(log.note("activated"))
	w.OnDeactivated(log.note("deactivated"))
	w.OnDestroyed(log.note("destroyed"))
	healths := ecs.Component[Health](w)

	e := w.Spawn(Position{}, Health{})
	want(t, "spawn", log.take(), "+Position +Health initialized")
	healths.Set(e, Health{1})
	healths.SetEnabled(e, true)
	w.SetActive(e, true)
	want(t, "no toggle", log.take(), "")
	healths.SetEnabled(e, false)
	want(t, "disable", log.take(), "off:Health")
	w.SetActive(e, false)
	want(t, "deactivate", log.take(), "off:Position deactivated")
	healths.SetEnabled(e, true)
	want(t, "enable while inactive", log.take(), "")
	w.SetActive(e, true)
	want(t, "reactivate", log.take(), "on:Position on:Health activated")
	w.Destroy(e)
	w.Destroy(e)
	want(t, "destroy", log.take(), "-Health -Position destroyed")
}

func TestHookReadsSiblingsSubscribesAndDestroysItsEntity(t *testing.T) {
	w := ecs.NewWorld()
	var log hookLog
	healths, heard, lastSeen := ecs.Read[Health](w), 0, 0
	ecs.TypeOf[Position](w).OnAdded(func(e ecs.Entity) {
		ecs.SubscribeTo(w, e, func(Velocity) { heard++ })
		if healths.MustGet(e).Points == 13 {
			w.Destroy(e)
		}
	})
	ecs.TypeOf[Position](w).OnRemoved(func(e ecs.Entity) { lastSeen = healths.MustGet(e).Points })
	log.follow(ecs.TypeOf[Health](w))

	unlucky, lucky := w.Spawn(Position{}, Health{13}), w.Spawn(Position{}, Health{7})
	want(t, "hooks", log.take(), "+Health -Health +Health")
	want(t, "sibling seen on removal", lastSeen, 13)
	want(t, "alive", !w.Alive(unlucky) && w.Alive(lucky), true)
	ecs.SenderOf[Velocity](w).SendTo(unlucky, Velocity{})
	ecs.SenderOf[Velocity](w).SendTo(lucky, Velocity{})
	w.Deliver()
	want(t, "events heard", heard, 1)
}

func TestPanickingHookIsReportedAndTheRestRun(t *testing.T) {
	w := ecs.NewWorld()
	var log hookLog
	errs, cause := collectErrors(w), errors.New("oops")
	bad := ecs.TypeOf[Health](w).OnAdded(func(ecs.Entity) { panic(cause) })
	log.follow(ecs.TypeOf[Health](w))
	e := w.Spawn(ecs.Name("crate"), Health{})
	bad.Cancel()
	w.Spawn(Health{})
	want(t, "hooks", log.take(), "+Health +Health")
	want(t, "errors", len(*errs), 1)
	wantMention(t, (*errs)[0].Error(), `"crate"`, "Health", "oops")
	want(t, "unwraps", errors.Is((*errs)[0], cause), true)
	want(t, "matches", ecs.NewQuery(w).Matches(e), true)
}
