// Package reference pins the bits on which machines must agree. "make test-builds" runs its tests
// with fused multiply-add at hand, and "make test-web" in a browser. Each compiles all that they
// import anew, so they have a package to themselves.
//
// After a change that is meant to alter results, pin the new ones, and copy the hash that
// CheckBuild's error gives into its source:
//
//	go test ./internal/reference -update
//	go test ./internal/reference/checkbuild
package reference

import (
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"image"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
)

var update = flag.Bool("update", false, "write the scenes' hashes to hashes.txt")

//go:embed hashes.txt
var pinned string

func TestScenesGiveThePinnedHashes(t *testing.T) {
	if err := box2d.CheckBuild(); err != nil && !*update { // as on arm64; package checkbuild fails if it is wrong
		t.Skip(err)
	}
	var got strings.Builder
	for _, s := range scenes.All() {
		n := min(s.Defaults.N, 40)
		fmt.Fprintf(&got, "%016x %s\n", play(t, func(f *sync.Frame) error {
			return s.Build(f, scenes.Params{N: n, Moving: min(s.Defaults.Moving, n), Seed: 1})
		}), s.Name)
	}
	fmt.Fprintf(&got, "%016x a following camera\n", play(t, follow))

	if *update {
		if err := os.WriteFile("hashes.txt", []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if got.String() != pinned {
		t.Errorf("the hashes are\n%swant\n%sIf every platform gives the new ones, run this test with -update.", &got, pinned)
	}
}

// follow has cameras trail a falling body, which no demo scene does with a Follow.
func follow(f *sync.Frame) error {
	target := f.World().Spawn(physics.Body{Mass: 1}, physics.Solid(geom.Circle(1)))
	for i := range 16 {
		f.World().Spawn(render.Camera{Height: 10}, render.Follow{Target: target, Smoothing: float64(i+1) / 50})
	}
	return nil
}

// play runs about three seconds of uneven frames, running right and jumping, and folds the hashes of them all.
func play(t *testing.T, build func(*sync.Frame) error) (hash uint64) {
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	if err != nil {
		t.Fatal(err)
	}
	err = build(frame)
	var in input.State
	in.Press(input.KeyD)
	in.Press(input.KeyRight)
	for i := 0; i < 150 && err == nil; i++ {
		switch i % 40 {
		case 20:
			in.Press(input.KeyW)
		case 35:
			in.Release(input.KeyW)
		}
		err = frame.Tick(time.Duration(10+i%21)*time.Millisecond, &in, image.Pt(640, 360))
		in.ClearEvents()
		hash = 31*hash + frame.Hash()
	}
	if err := errors.Join(err, frame.Close()); err != nil {
		t.Fatal(err)
	}
	return hash
}
