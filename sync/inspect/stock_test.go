package inspect_test

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/bridge/tiles/level"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/inspect"
	"github.com/tandem2d/tandem/sync/sandbox"
	"github.com/tandem2d/tandem/sync/sandbox/stock"
)

// look does one thing at random that is no edit. It keeps clear of the inspector, on the right.
func look(in *input.State, random *rand.Rand) {
	keys := []input.Key{
		input.MouseLeft, input.MouseLeft, input.MouseLeft, input.MouseLeft, input.KeyHome, input.KeyF4,
		input.Key1, input.Key2, input.Key3, input.Key4, input.Key5, input.Key6,
	}
	key := keys[random.IntN(len(keys))]
	in.MoveCursor(geom.V(900*random.Float64(), 680*random.Float64()))
	in.AddScroll(geom.V(0, float64(random.IntN(3)-1)))
	in.Press(key)
	in.Release(key)
}

func playScene(t *testing.T, s sandbox.Scene, looking bool) []byte {
	t.Helper()
	w := ecs.NewWorld()
	w.SetErrorHandler(func(err error) { t.Error(err) })
	frame, err := sync.New(w, sync.Config{Physics: box2d.New()})
	check(t, err)
	defer func() { check(t, frame.Close()) }()
	params := s.Defaults
	params.N, params.Moving = min(params.N, 60), min(params.Moving, 10)
	check(t, s.Build(frame, params))
	if looking {
		check(t, inspect.Attach(frame, inspect.Config{Open: true}))
	}
	var in input.State
	random := rand.New(rand.NewPCG(1, 2))
	for clock := ecs.ReadResource[schedule.Time](w); clock.Get().Steps < 150; in.ClearEvents() {
		if looking {
			look(&in, random)
		}
		check(t, frame.Tick(time.Second/60, &in, image.Pt(1280, 720)))
	}
	var saved bytes.Buffer
	registry := sync.NewRegistry()
	tiles.Register(registry)
	level.Register(registry)
	audio.Register(registry)
	check(t, registry.Save(w, &saved, s.Name))
	return saved.Bytes()
}

func TestLookingAtRandomChangesNoStockScene(t *testing.T) {
	for _, s := range stock.Scenes() {
		t.Run(s.Name, func(t *testing.T) {
			if !bytes.Equal(playScene(t, s, false), playScene(t, s, true)) {
				t.Error("the saved worlds differ")
			}
		})
	}
}
