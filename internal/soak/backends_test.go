//go:build cgo

package soak_test

import (
	"io"

	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	physicsdriver "github.com/tandem2d/tandem/bridge/physics/driver"
)

// engine stands between the bridge and a physics backend.
type engine struct {
	physicsdriver.Rewinder
	game *game
}

func (e *engine) Info() physicsdriver.Info {
	e.game.faults.mayPanic("physics Info")
	return e.Rewinder.Info()
}

func (e *engine) Apply(batch *physicsdriver.Batch, out *physicsdriver.Results) error {
	passed := *batch
	if tamper := e.game.plant.physics; tamper != nil {
		tamper(&passed)
	}
	return e.game.faults.mayFail("physics Apply", func() error { return e.Rewinder.Apply(&passed, out) })
}

func (e *engine) Step(dt float64, out *physicsdriver.Results) error {
	if tamper := e.game.plant.step; tamper != nil {
		dt = tamper(dt)
	}
	return e.game.faults.mayFail("physics Step", func() error { return e.Rewinder.Step(dt, out) })
}

func (e *engine) Query(probes []physicsdriver.Probe, out *physicsdriver.Candidates) error {
	return e.game.faults.mayFail("physics Query", func() error { return e.Rewinder.Query(probes, out) })
}

func (e *engine) Inspect(out *physicsdriver.Snapshot) error {
	return e.game.faults.mayFail("physics Inspect", func() error { return e.Rewinder.Inspect(out) })
}

func (e *engine) SaveState() (copied physicsdriver.Copied, err error) {
	err = e.game.faults.mayFail("physics SaveState", func() (err error) {
		copied, err = e.Rewinder.SaveState()
		return err
	})
	return copied, err
}

func (e *engine) RestoreState(back int) (copied physicsdriver.Copied, err error) {
	err = e.game.faults.mayFail("physics RestoreState", func() (err error) {
		copied, err = e.Rewinder.RestoreState(back)
		return err
	})
	return copied, err
}

func (e *engine) Reset() error {
	e.game.rebuilds++
	return e.game.faults.mayFail("physics Reset", e.Rewinder.Reset)
}

func (e *engine) Close() error {
	e.game.rebuilds++
	return e.game.closeBackend("physics Close", e.Rewinder)
}

// engineNames are the physics backends of this build.
func engineNames() []string {
	backend, err := chipmunk.New()
	if err != nil {
		return []string{"box2d"}
	}
	_ = backend.Close()
	return []string{"box2d", "chipmunk"}
}

func (g *game) newEngine(name string) *engine {
	g.open++
	if name == "box2d" {
		return &engine{box2d.New(), g}
	}
	backend, err := chipmunk.New()
	g.must(err)
	return &engine{backend.(physicsdriver.Rewinder), g}
}

// closeBackend closes it whatever else happens, so that a fault is not taken for a leak.
func (g *game) closeBackend(place string, backend io.Closer) error {
	g.open--
	if g.plant.unclosed != nil {
		g.plant.unclosed(backend)
	} else {
		g.must(backend.Close())
	}
	return g.faults.mayFail(place, func() error { return nil })
}

func (g *game) engine() *engine { return g.frame.Physics().Backend().(*engine) }
