package audio_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

// finishes collects the steps after which sources finish.
func (g *game) finishes() *[]uint64 {
	var steps []uint64
	ecs.Subscribe(g.w, func(ecs.Entity, audio.Finished) {
		steps = append(steps, ecs.ReadResource[schedule.Time](g.w).Get().Steps)
	})
	return &steps
}

func TestASourceFinishesAtTheSameStepAtAnyFrameRateHeardOrNot(t *testing.T) {
	for _, fps := range []time.Duration{13, 60, 240} {
		for _, backend := range []driver.Backend{nil, memory.New()} {
			g := newGameOn(t, backend)
			g.w.Spawn(transform.At(0, 0), audio.Listener{})
			steps := g.finishes()
			far := g.w.Spawn(transform.At(900, 0), audio.Once("level.wav").Within(1).WithPitch(2))
			blip, again := g.w.Spawn(audio.Once("blip.wav")), false
			ecs.SubscribeTo(g.w, blip, func(audio.Finished) {
				if again = !again; again {
					g.sources.SetEnabled(blip, true)
				} else {
					g.sources.Edit(far).Pitch = 1 // with 0.6 s to go
				}
			})
			for range fps {
				g.tick(time.Second / fps)
			}
			if want := []uint64{6, 12, 48}; !slices.Equal(*steps, want) || g.sources.Enabled(far) {
				t.Errorf("at %d frames a second they finished after steps %v, want %v", fps, *steps, want)
			}
		}
	}
}

func TestOnlyABusInRealTimeGoesOnWhilePausedAndNoneWhileEditing(t *testing.T) {
	g := newGame(t)
	g.settings.Bus("menu").RealTime = true
	menu, world := g.w.Spawn(audio.Once("blip.wav").On("menu")), g.w.Spawn(audio.Once("blip.wav"))
	schedule.SetMode(g.w, schedule.Edit)
	if samples := g.run(20); slices.Max(samples) != 0 || !g.sources.Enabled(menu) {
		t.Error("a sound played in edit mode")
	}
	schedule.SetMode(g.w, schedule.Play)
	g.SetPaused(true)
	if g.run(7); g.sources.Enabled(menu) || !g.sources.Enabled(world) {
		t.Error("the menu's sound alone should have finished")
	}
}

func TestRestartingSeekingAndChangingTheSound(t *testing.T) {
	g := newGame(t)
	e := g.w.Spawn(audio.Once("clock.wav").WithVolume(10))
	for _, c := range []struct {
		what string
		act  func()
		at   float64
	}{
		{"restarted", func() { audio.Restart(g.w, e) }, 0},
		{"sought", func() { g.sources.Edit(e).Offset = 1.5 }, 1.5},
		{"restarted after its end", func() { audio.Restart(g.w, e) }, 1.5},
		{"another sound", func() {
			g.sources.Set(e, audio.Once("stream.wav").WithVolume(10))
			audio.Restart(g.w, e)
		}, 0},
		{"set and restarted once more", func() {
			g.sources.Set(e, audio.Once("stream.wav").WithVolume(10))
			audio.Restart(g.w, e)
		}, 0},
		{"restarted and then set", func() {
			audio.Restart(g.w, e)
			g.sources.Set(e, audio.Once("stream.wav").WithVolume(10))
		}, 0},
		{"told to loop", func() { g.sources.Edit(e).Loop = true }, 41.0 / 60},
		{"on another bus", func() { g.sources.Edit(e).Bus = "other" }, 82.0 / 60},
		{"another sound while playing", func() { g.sources.Edit(e).Sound = "clock.wav" }, 0},
	} {
		g.run(40)
		c.act()
		g.wantLevels(c.what, 10*clock(c.at+1.0/60), 10*clock(c.at+1.0/60))
	}
	g.w.SetActive(e, false)
	g.wantLevels("inactive", 0, 0)
	if _, ok := audio.Playhead(g.w, e); ok {
		t.Error("an inactive source has a playhead")
	}
}

func TestBadValuesAreReportedOnceAndJoinWhenCorrected(t *testing.T) {
	g := newGame(t)
	g.w.Spawn(transform.At(0, 0), audio.Listener{})
	good := audio.Loop("level.wav").Within(10)
	e := g.w.Spawn(ecs.Name("radio"), transform.At(0, 0), good.WithPitch(17))
	for _, c := range []struct {
		report string
		spoil  func()
	}{
		{`"radio": Source.Pitch is 17; it must be from 0 to 16`, func() {}},
		{"Source.Volume is NaN; it must be from 0 to 100", func() { g.sources.Edit(e).Volume = math.NaN() }},
		{"Source.Range is +Inf; it must be finite, and 0 or more", func() { g.sources.Edit(e).Range = math.Inf(1) }},
		{"Source.Near is -1", func() { g.sources.Edit(e).Near = -1 }},
		{"Source.Offset is -1", func() { g.sources.Edit(e).Offset = -1 }},
		{"World.Origin is", func() { g.move(e, math.NaN(), 0) }},
		{"Settings.Volume is -1", func() { g.settings.Volume = -1 }},
		{"Settings.MaxVoices is -1", func() { g.settings.MaxVoices = -1 }},
		{`bus "": Volume is NaN`, func() { g.settings.Bus("").Volume = math.NaN() }},
	} {
		for _, full := range []bool{false, true} {
			g.SetFull(full)
			c.spoil()
			g.wantLevels(c.report, 0, 0)
		}
		g.wantReports(c.report)
		g.sources.Set(e, good)
		g.move(e, 0, 0)
		*g.settings = audio.Settings{Volume: 1, MaxVoices: 8}
		g.wantLevels("corrected", 0.5, 0.5)
	}
}

func TestBadOneShotsAreReportedOnce(t *testing.T) {
	g := newGame(t)
	for range 3 {
		audio.Play(g.w, audio.Once("level.wav").WithVolume(-1))
		audio.Play(g.w, audio.Loop("level.wav"))
		audio.Play(g.w, audio.Source{Sound: "level.wav"})
		audio.PlayAt(g.w, audio.Once("level.wav"), geom.V(math.Inf(1), 0))
		g.wantLevels("bad one-shots", 0, 0)
	}
	g.wantReports(`one-shot "level.wav": Volume is -1`, "Loop is true", "start from audio.Once", "Position is")
}

// randomRun returns all that can be heard and observed of a run of random edits.
func randomRun(t *testing.T, seed uint64, full func(frame int) bool) (samples stereo, finished []string) {
	t.Helper()
	g, dice := newGame(t), rand.New(rand.NewPCG(seed, 0))
	g.settings.MaxVoices, g.settings.Bus("menu").RealTime = 4, true
	ecs.Subscribe(g.w, func(e ecs.Entity, f audio.Finished) { finished = append(finished, fmt.Sprint(e, f, len(samples))) })
	source := func() audio.Source {
		s := audio.Once([]string{"blip.wav", "blip.wav", "tone.wav", "clock.wav", "stream.wav"}[dice.IntN(5)]).Within(15)
		s.Loop, s.Positional, s.Pitch, s.Bus = dice.IntN(3) == 0, dice.IntN(4) > 0, 0.5+dice.Float64(), []string{"", "menu"}[dice.IntN(2)]
		return s
	}
	entities := []ecs.Entity{g.w.Spawn(transform.At(0, 0), audio.Listener{}, source()), g.w.Spawn(transform.At(9, 0), audio.Listener{})}
	for frame := range 150 {
		g.SetFull(full(frame))
		for range 3 {
			switch e := entities[dice.IntN(len(entities))]; dice.IntN(9) {
			case 0, 1:
				entities = append(entities, g.w.Spawn(transform.At(dice.Float64()*20, 0), source()))
			case 2:
				g.move(e, dice.Float64()*40-20, 0)
			case 3:
				g.sources.Set(e, source())
			case 4:
				g.sources.SetEnabled(e, dice.IntN(2) == 0)
			case 5:
				audio.Restart(g.w, e)
			case 6:
				audio.PlayAt(g.w, audio.Once("blip.wav"), geom.V(dice.Float64()*20, 0))
			case 7:
				g.SetPaused(dice.IntN(5) == 0)
			default:
				if i := slices.Index(entities, e); i >= 2 {
					g.w.Destroy(e)
					entities = slices.Delete(entities, i, i+1)
				}
			}
		}
		g.tick(time.Duration(dice.IntN(30)) * time.Millisecond)
		samples = append(samples, g.out.Take()...)
	}
	return samples, finished
}

func TestFullModeGivesTheSameSamples(t *testing.T) {
	for seed := range uint64(2) {
		want, wantFinished := randomRun(t, seed, func(int) bool { return false })
		if len(wantFinished) < 10 || slices.Max(want) < 0.5 {
			t.Fatalf("seed %d: too little happened", seed)
		}
		for _, full := range []func(int) bool{func(int) bool { return true }, func(frame int) bool { return frame%7 < 3 }} {
			if got, finished := randomRun(t, seed, full); !slices.Equal(got, want) || !slices.Equal(finished, wantFinished) {
				t.Errorf("seed %d: full mode differs", seed)
			}
		}
	}
}

func TestScenesHoldSourcesListenersAndSettings(t *testing.T) {
	registry := sync.NewRegistry()
	audio.Register(registry)
	audio.RegisterSettings(registry)
	files := fstest.MapFS{"levels/hum.wav": stockFiles["level.wav"], "levels/a.json": {Data: []byte(`{
		"version": 1,
		"audio": {"buses": {"music": {"volume": 0}, "menu": {"realTime": true}}},
		"entities": [
			{"name": "hum", "components": {"AudioSource": {"sound": "hum.wav", "loop": true, "bus": "menu"}}},
			{"name": "mute", "components": {"AudioSource": {"sound": "hum.wav", "volume": 0}, "AudioListener": {}}},
			{"name": "over", "components": {"AudioSource": {"sound": "hum.wav", "pitch": 16}}}
		]}`)}}
	for round := range 2 {
		g := newGame(t)
		render.TexturesOf(g.w).SetFS(nil)
		if _, err := registry.Load(g.w, files, "levels/a.json"); err != nil {
			t.Fatal(err)
		}
		want := audio.Settings{Volume: 1, MaxVoices: 64, Buses: map[string]*audio.Bus{"music": {}, "menu": {Volume: 1, RealTime: true}}}
		if diff := cmp.Diff(want, *g.settings); diff != "" {
			t.Error(diff)
		}
		g.run(5)
		g.wantLevels("from the scene's folder", 0.5, 0.5)
		if g.out.starts != 2-round {
			t.Errorf("%d voices started; one that had finished must stay so after a save", g.out.starts)
		}
		audio.Restart(g.w, g.w.Find("hum"))
		var saved bytes.Buffer
		if err := registry.Save(g.w, &saved, "levels/a.json"); err != nil {
			t.Fatal(err)
		}
		files["levels/a.json"].Data = saved.Bytes()
	}
}

// The file is as the second release wrote it, and must never be edited.
func TestAStoredSceneLoadsEveryField(t *testing.T) {
	registry, w := sync.NewRegistry(), ecs.NewWorld()
	audio.Register(registry)
	audio.RegisterSettings(registry)
	if _, err := registry.LoadFile(w, "testdata/version1.json"); err != nil {
		t.Fatal(err)
	}
	sources := ecs.Read[audio.Source](w)
	got := []any{sources.MustGet(w.Find("river")), sources.MustGet(w.Find("plain")), ecs.Read[audio.Listener](w).Has(w.Find("plain")), *audio.SettingsOf(w)}
	want := []any{
		audio.Source{
			Sound: "testdata/sfx/river.wav", Bus: "ambience", Volume: 0.5, Pitch: 2, Loop: true, Paused: true, Offset: 1.5, Positional: true, Near: 3, Range: 40,
		},
		audio.Source{Volume: 1, Pitch: 1, Range: 20},
		true,
		audio.Settings{Volume: 0.75, MaxVoices: 8, Buses: map[string]*audio.Bus{"ambience": {Paused: true}, "menu": {Volume: 1, RealTime: true}}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// failing is a backend that fails when told to.
type failing struct {
	spy
	fail          func() error
	calls, closes int
}

func (f *failing) Apply(batch *driver.Batch) error {
	if f.calls++; f.fail != nil {
		return f.fail()
	}
	return f.spy.Apply(batch)
}

func (f *failing) Close() error {
	f.closes++
	return f.spy.Close()
}

func TestABackendThatFailsIsRebuiltAndOneWithNoDeviceIsLeft(t *testing.T) {
	backend := &failing{spy: spy{Backend: memory.New()}}
	g := newGameOn(t, backend)
	g.out = &backend.spy
	e := g.w.Spawn(audio.Loop("level.wav"))
	for _, fail := range []func() error{func() error { return errors.New("broken") }, func() error { panic("broken") }} {
		g.sources.Edit(e).Volume = 1
		g.wantLevels("before", 0.5, 0.5)
		backend.fail, g.sources.Edit(e).Volume = fail, 0.5
		if err := g.Tick(frameTime, nil, image.Point{}); err == nil || !strings.HasPrefix(err.Error(), "audio.apply: ") {
			t.Errorf("Tick returned %v", err)
		}
		backend.fail = nil
		g.wantLevels("after", 0.25, 0.25)
	}

	backend.calls, backend.fail = 0, func() error { return driver.ErrNoDevice }
	g.sources.Edit(e).Loop = false
	g.run(60)
	g.wantReports("there is no sound device")
	if err := g.Close(); err != nil || backend.calls != 1 || backend.closes != 1 || g.sources.Enabled(e) {
		t.Errorf("%d calls, %d closes, error %v", backend.calls, backend.closes, err)
	}
}

func TestAWorldHasSoundOnceAtATime(t *testing.T) {
	g := newGame(t)
	g.w.Spawn(audio.Loop("level.wav"))
	second := &failing{spy: spy{Backend: memory.New()}}
	if err := audio.Attach(g.Frame, second); err == nil || second.closes != 1 {
		t.Errorf("a second Attach returned %v, and closed its backend %d times", err, second.closes)
	}
	g.wantLevels("the first frame", 0.5, 0.5)
	err := g.Close()
	if err == nil {
		g.Frame, err = sync.New(g.w, sync.Config{})
	}
	if g.out = (&spy{Backend: memory.New()}); err != nil || audio.Attach(g.Frame, g.out) != nil {
		t.Fatal(err)
	}
	g.wantLevels("the next frame", 0.5, 0.5)
}
