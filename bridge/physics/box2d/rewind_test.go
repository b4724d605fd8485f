package box2d_test

import (
	"maps"
	"runtime"
	"testing"
	"time"

	b2 "github.com/ByteArena/box2d"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/internal/alloctest"
	"github.com/tandem2d/tandem/internal/storage"
)

const rollback = 8

func (r *rig) save() driver.Copied {
	r.Helper()
	copied, err := r.backend.SaveState()
	r.must(err)
	return copied
}

func (r *rig) restore(back int) driver.Copied {
	r.Helper()
	copied, err := r.backend.RestoreState(back)
	r.must(err)
	return copied
}

// detour saves, and comes back from what stray does. The rig's own books come back too.
func (r *rig) detour(stray func()) {
	r.apply()
	r.backend.SetHistory(1)
	r.save()
	touching, lastID := maps.Clone(r.touching), r.lastID
	stray()
	r.restore(0)
	r.touching, r.lastID = touching, lastID
}

func TestRestoreIsExactOnOtherWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	alone, shared := heap(t, 500, 6), heap(t, 500, 6)
	shared.backend.SetWorkers(3)
	wantSameResults(t, 15, alone, shared)
	shared.detour(func() { shared.step(5) })
	shared.check(shared.backend.Visits().Workers == 3, "a step asked for %d workers", shared.backend.Visits().Workers)
	wantSameResults(t, 5, alone, shared)
}

func TestRestoreUndoesWhatWasDoneThroughNative(t *testing.T) {
	const floor, crate, puck = 1, 2, 3
	brake := func(r *rig, body driver.BodyID) b2.B2JointInterface {
		def := b2.MakeB2FrictionJointDef()
		def.Initialize(r.backend.Native(floor), r.backend.Native(body), r.backend.Native(body).GetPosition())
		def.MaxForce = 2
		return def.BodyA.GetWorld().CreateJoint(&def)
	}
	build := func() (*rig, b2.B2JointInterface) {
		r, _, _ := sleeper(t)
		r.add(driver.DynamicBody, at(0, 3), ball)
		r.apply()
		j := brake(r, puck)
		r.step(5)
		return r, j
	}
	for name, stray := range map[string]func(*rig, b2.B2JointInterface){
		"an impulse": func(r *rig, _ b2.B2JointInterface) {
			r.backend.Native(floor).GetContactList().Other.ApplyLinearImpulseToCenter(b2.B2Vec2{Y: 5}, true)
		},
		"a teleport":          func(r *rig, _ b2.B2JointInterface) { r.backend.Native(floor).SetTransform(b2.B2Vec2{Y: -30}, 0) },
		"a new joint":         func(r *rig, _ b2.B2JointInterface) { brake(r, crate) },
		"a joint's end":       func(r *rig, j b2.B2JointInterface) { r.backend.Native(puck).GetWorld().DestroyJoint(j) },
		"a joined body's end": func(r *rig, _ b2.B2JointInterface) { r.destroy(puck); r.apply() },
	} {
		t.Run(name, func(t *testing.T) {
			for _, steps := range []int{0, 10} {
				twin, _ := build()
				r, j := build()
				r.detour(func() {
					stray(r, j)
					r.step(steps)
				})
				wantSameResults(t, 90, twin, r)
				r.check(r.backend.Native(floor).GetWorld().GetJointList() == j, "the joint is not the one that was made")
			}
		})
	}
}

// rollBack takes a frame as a game under rollback does: it goes back, and then one step further than before.
func rollBack(tb testing.TB, backend *box2d.Backend, out *driver.Results, back int) (restoring time.Duration) {
	start := time.Now()
	_, err := backend.RestoreState(back)
	restoring = time.Since(start)
	if err != nil {
		tb.Fatal(err)
	}
	stepAndSave(tb, backend, out, back+1)
	return restoring
}

func stepAndSave(tb testing.TB, backend *box2d.Backend, out *driver.Results, steps int) {
	for range steps {
		err := backend.Step(dt, out)
		if err == nil {
			_, err = backend.SaveState()
		}
		if err != nil {
			tb.Fatal(err)
		}
	}
}

// withHistory returns the backend of a scene that has warmed up, and has a full history.
func (d demo) withHistory(tb testing.TB) *box2d.Backend {
	backend := box2d.New()
	d.start(tb, backend, 1)(warmUp)
	backend.SetHistory(rollback + 1)
	stepAndSave(tb, backend, new(driver.Results), 2*rollback)
	return backend
}

// Buffers grow when a count sets a new record, so some rounds may allocate.
func TestSteadyRollbackAllocatesNothing(t *testing.T) {
	for _, d := range []demo{
		{name: "pyramid", scene: pyramid820.scene, n: 55, neverSleep: true}, {name: "tumbler", scene: tumbler800.scene, n: 40},
		{name: "sleepers", scene: sleepers.scene, n: 200, moving: 20}, joints,
	} {
		backend, out := d.withHistory(t), new(driver.Results)
		round := func() {
			for range rollback + 1 {
				rollBack(t, backend, out, rollback)
			}
		}
		for rounds := 0; alloctest.Count(round) != 0; rounds++ {
			if rounds == 20 {
				t.Fatalf("every round of %s allocates", d.name)
			}
		}
	}
}

func TestRestoreCopiesEachThingOnce(t *testing.T) {
	r := pyramid(t, 10)
	r.batch.World.NeverSleep = true
	r.step(120)
	r.backend.SetHistory(rollback + 1)
	r.check(r.save() == driver.Copied{}, "the first save copied something")
	var saved driver.Copied
	for range rollback {
		r.step(3)
		saved = r.save()
	}
	things := 55 + len(r.touching)
	for _, got := range []driver.Copied{saved, r.restore(rollback)} { // a few manifolds are made anew
		r.check(got.Records >= things && got.Records < things*5/4 && got.Bytes < 100*things, "%d things cost %+v", things, got)
	}
	r.check(r.save() == driver.Copied{} && r.restore(0) == driver.Copied{}, "something was copied with no step in between")
}

func TestDestroyedThingsAreFreedOnceTheyLeaveTheHistory(t *testing.T) {
	before, r := alloctest.LiveHeap(), pyramid(t, 80)
	r.backend.SetHistory(2)
	r.save()
	r.step(3)
	r.save()
	r.began = nil
	full := alloctest.LiveHeap() - before
	for id := range driver.BodyID(r.lastID) {
		r.destroy(id + 1)
	}
	for range storage.Patience + 10 {
		r.step(1)
		r.save()
	}
	backend := r.backend
	left := alloctest.LiveHeap() - before
	if runtime.KeepAlive(backend); left > full/6 {
		t.Errorf("of %.0f bytes, %.0f are left", full, left)
	}
}

// A save's cost is what it adds to the next step, against a twin with no history.
func BenchmarkSaveAndRestoreOverAStep(b *testing.B) {
	for _, d := range []demo{pyramid820, tumbler800} {
		b.Run(d.name, func(b *testing.B) {
			saving, plain, out := d.withHistory(b), d.withHistory(b), new(driver.Results)
			plain.SetHistory(0)
			figures := map[string][]float64{}
			for b.Loop() {
				start := time.Now()
				stepAndSave(b, saving, out, rollback)
				saves := time.Since(start)
				one, eight := rollBack(b, saving, out, 1), rollBack(b, saving, out, rollback)
				start = time.Now()
				for range rollback + 2 {
					if err := plain.Step(dt, out); err != nil {
						b.Fatal(err)
					}
				}
				step := time.Since(start).Seconds() / (rollback + 2)
				for unit, value := range map[string]float64{
					"step-µs": 1e6 * step, "save/step": saves.Seconds()/rollback/step - 1,
					"restore1/step": one.Seconds() / step, "restore8/step": eight.Seconds() / step,
				} {
					figures[unit] = append(figures[unit], value)
				}
			}
			reportMedians(b, figures)
		})
	}
}

// Each turn saves, steps, since that is where the copies are made, and goes back.
func BenchmarkRewindAmongManySleepersAgainstFew(b *testing.B) {
	turn := func(d demo) func() time.Duration {
		backend, out := d.withHistory(b), new(driver.Results)
		return func() time.Duration {
			start := time.Now()
			for range turnSteps / 2 {
				rollBack(b, backend, out, 1)
			}
			return time.Since(start)
		}
	}
	byTurns(b, turn(demo{scene: sleepers.scene, n: 100_000, moving: 10}), turn(demo{scene: sleepers.scene, n: 1000, moving: 10}))
}
