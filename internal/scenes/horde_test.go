package scenes_test

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/internal/scenes"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func TestEveryEnemyLooksInEveryStepAndTestsFewShapesOnAnyMap(t *testing.T) {
	for n, side := range map[int]int{80: 100, 2000: 500} {
		recorder := profile.NewRecorder()
		r := build(t, scenes.Horde(), scenes.Params{N: n, Seed: 1}, sync.Config{Profile: recorder})
		r.step(8) // the hero asks nothing in the last
		if got := ecs.Read[tiles.Layer](r.World()).Peek(r.World().Find("walls")).Bounds(); got != image.Rect(0, 0, side, side) {
			t.Errorf("n = %d: the map is %v, want a side of %d", n, got, side)
		}
		// The map's bounds, and little more than one tile.
		if asked := recorder.Last("physics.query"); asked.Sent != n || asked.Visited > 5*n/2 {
			t.Errorf("n = %d: %d queries tested %d candidates", n, asked.Sent, asked.Visited)
		}
		if moving, pushed := len(places(r, awake)), recorder.Last("physics.push").Sent; moving <= n || pushed > n/2 {
			t.Errorf("n = %d: %d bodies are awake, and %d records were pushed", n, moving, pushed)
		}
	}
}

func TestTheHordePlaysItselfAloudUntilAKeyIsPressed(t *testing.T) {
	const n = 30
	r, speakers := build(t, scenes.Horde(), scenes.Params{N: n, Seed: 1}, sync.Config{}), memory.New()
	w, sounds := r.World(), map[string]int{}
	if err := audio.Attach(r.Frame, speakers); err != nil {
		t.Fatal(err)
	}
	ecs.Subscribe(w, func(_ ecs.Entity, shot audio.OneShot) { sounds[shot.Sound]++ })
	var in input.State
	play := func(frames int) (moved float64) {
		hero := ecs.Read[transform.Transform](w)
		from := hero.MustGet(w.Find("hero")).Position
		for range frames {
			if err := r.Simulate(time.Second/60, &in); err != nil {
				t.Fatal(err)
			}
			in.ClearEvents()
		}
		return hero.MustGet(w.Find("hero")).Position.Sub(from).Len()
	}
	moved := play(600)
	loud := slices.ContainsFunc(speakers.Take(), func(sample float32) bool { return sample > 0.05 })
	enemies := len(places(r, func(b physics.Body) bool { return b.FixedRotation })) - 1
	if moved < 1 || sounds["shot.wav"] < 10 || sounds["hit.wav"] < 5 || !loud || enemies != n {
		t.Errorf("the hero moved %.1f m; the sounds are %v, and heard: %v; %d enemies are left", moved, sounds, loud, enemies)
	}
	in.Press(input.KeyD)
	play(2)
	in.Release(input.KeyD)
	if moved := play(30); moved > 0.2 {
		t.Errorf("with no key down the hero moved %.1f m", moved)
	}
}
