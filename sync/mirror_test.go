package sync_test

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func TestAMirrorRunsInItsPlacesAndIsToldOfTheFrame(t *testing.T) {
	g := newGame(t, sync.Config{})
	var log []string
	g.on(schedule.Fixed, func(*schedule.Context) { log = append(log, "fixed") })
	g.on(schedule.Mirror, func(*schedule.Context) { log = append(log, "phase") })
	g.must(g.AddMirror(sync.Mirror{Name: "idle"}))
	g.must(g.AddMirror(sync.Mirror{
		Name: "mine",
		Step: func(sync.MirrorState) profile.Counts {
			log = append(log, "step")
			return profile.Counts{Visited: 1}
		},
		Push: func(state sync.MirrorState) profile.Counts {
			log = append(log, fmt.Sprint(state))
			return profile.Counts{Visited: 10, Sent: 3}
		},
		Apply: func() (profile.Counts, error) {
			log = append(log, "apply")
			return profile.Counts{Sent: 3, Bytes: 24}, nil
		},
		Close: func() error {
			log = append(log, "close")
			return nil
		},
	}))
	recorder := g.Profile()
	g.must(g.SetTimeScale(2))
	g.tick(20 * time.Millisecond)
	want(t, "the push", recorder.Last("mine.push"), profile.Counts{Visited: 12, Sent: 3})
	want(t, "the apply", recorder.Last("mine.apply"), profile.Counts{Sent: 3, Bytes: 24})
	var rows []string
	for _, row := range recorder.Report().Passes {
		if strings.HasPrefix(row.Name, "mine.") {
			rows = append(rows, row.Name+" "+string(row.Kind))
		}
	}
	slices.Sort(rows)
	want(t, "the rows", strings.Join(rows, ", "), "mine.apply backend, mine.push bridge")

	g.SetPaused(true)
	g.SetFull(true)
	g.tick(5 * time.Millisecond)
	g.must(g.Draw(image.Point{}))
	g.must(g.Close())
	want(t, "the calls", strings.Join(log, " "), "fixed step fixed step phase {false 2 20ms} apply phase {true 0 5ms} apply close")
}

func TestAMirrorsErrorsAndPanicsAreReturned(t *testing.T) {
	g, broken := newGame(t, sync.Config{}), errors.New("broken")
	g.must(g.AddMirror(sync.Mirror{
		Name:  "mine",
		Push:  func(sync.MirrorState) profile.Counts { panic("oops") },
		Apply: func() (profile.Counts, error) { return profile.Counts{}, broken },
		Close: func() error { panic(broken) },
	}))
	err := g.Tick(0, nil, image.Point{})
	want(t, "Tick's error", fmt.Sprint(err), "mine.push: the mirror panicked: oops\nmine.apply: broken")
	want(t, "Close's error", errors.Is(g.Close(), broken), true)
}

func TestAMirrorNeedsANameOfItsOwnAndAFrameAtRest(t *testing.T) {
	g := newGame(t, sync.Config{})
	refused := func(name string) { want(t, "refusing "+name, g.AddMirror(sync.Mirror{Name: name}) != nil, true) }
	g.must(g.AddMirror(sync.Mirror{Name: "mine"}))
	for _, name := range []string{"", "mine", "render"} {
		refused(name)
	}
	g.on(schedule.PrePhysics, func(*schedule.Context) { refused("inside") })
	g.run(1)
	g.must(g.Close())
	refused("closed")
}
