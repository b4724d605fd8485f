//go:build chipmunk && cgo

package chipmunk_test

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/chipmunk/internal/cmemory"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/physicstest"
)

// wantNoGrowth fails if each round leaves even one block behind. Each new thread of
// the Go runtime takes some C memory for good, so it tries again; a leak shows every time.
func wantNoGrowth(t *testing.T, rounds int, round func()) {
	t.Helper()
	const smallestBlock = 32
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	growth := 0
	for range 8 {
		before := cmemory.InUse()
		for range rounds {
			round()
		}
		if growth = cmemory.InUse() - before; growth < rounds*smallestBlock/2 {
			return
		}
	}
	t.Errorf("C memory keeps growing, last by %d bytes in %d rounds", growth, rounds)
}

func TestTheEnginesMemoryIsMeasured(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	before := cmemory.InUse()
	newRig(t, row(1000))
	if growth := cmemory.InUse() - before; growth < 1000*500 {
		t.Errorf("1,000 boxes take %d bytes of C memory", growth)
	}
}

func TestCMemoryIsFreed(t *testing.T) {
	batch, spoiled := zoo(), zoo()
	spoiled.CreateJoints[3].B = 99
	undo := removal(batch)
	for name, finish := range map[string]func(r *rig){
		"by Close":      func(r *rig) { r.must(r.Close()); r.Rewinder = create().(driver.Rewinder) },
		"by Reset":      func(r *rig) { r.must(r.Reset()) },
		"by destroying": func(r *rig) { r.apply(undo) },
		"after a batch that fails half way": func(r *rig) {
			r.apply(undo)
			if r.Apply(spoiled, &r.out) == nil {
				r.t.Error("a joint to no body was taken")
			}
			r.must(r.Reset())
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, &driver.Batch{})
			wantNoGrowth(t, 100, func() {
				r.apply(batch)
				r.run(5)
				r.snapshot()
				finish(r)
			})
		})
	}
}

func TestAHistoryLeavesNoCMemory(t *testing.T) {
	batch, spoiled := zoo(), zoo()
	spoiled.CreateJoints[3].B = 99
	undo := removal(batch)
	for name, finish := range map[string]func(r *rig){
		"as states are dropped": func(r *rig) { r.save() },
		"by going back":         func(r *rig) { r.restore(1) },
		"by SetHistory":         func(r *rig) { r.SetHistory(3) },
		"by Reset":              func(r *rig) { r.must(r.Reset()) },
		"after a batch that fails half way": func(r *rig) {
			if r.Apply(spoiled, &r.out) == nil {
				r.t.Error("a joint to no body was taken")
			}
			r.must(r.Reset())
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, &driver.Batch{})
			r.SetHistory(3)
			wantNoGrowth(t, 100, func() {
				r.save()
				r.apply(batch)
				r.run(2)
				r.save()
				r.run(2)
				r.apply(undo)
				finish(r)
			})
		})
	}
}

func TestAHistoryShrinksOnceTheWorldSleeps(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	r := newRig(t, row(1000))
	r.run(1)
	r.SetHistory(8)
	before := cmemory.InUse()
	growthAfter := func(steps int) int {
		for range steps {
			r.save()
			r.run(1)
		}
		return cmemory.InUse() - before
	}
	if awake, asleep := growthAfter(10), growthAfter(1000); awake < 8<<20 || asleep > awake/8 {
		t.Errorf("the history takes %d bytes while all is awake, and %d long after", awake, asleep)
	}
}

// prompt runs a test's clean-ups when asked, and not only when the test ends.
type prompt struct {
	*testing.T
	cleanups []func()
}

func (p *prompt) Cleanup(cleanup func()) { p.cleanups = append(p.cleanups, cleanup) }

func TestRandomEditsLeaveNoCMemory(t *testing.T) {
	script := randomScript(rand.New(rand.NewPCG(3, 4)))
	wantNoGrowth(t, 5, func() {
		p := &prompt{T: t}
		physicstest.CheckEdits(p, create, script)
		for i := len(p.cleanups) - 1; i >= 0; i-- {
			p.cleanups[i]()
		}
	})
}
