package audio_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

func TestPanFollowsTheSideOfTheListener(t *testing.T) {
	g := newGame(t)
	listener := g.w.Spawn(transform.At(100, 50), audio.Listener{})
	source := audio.Loop("level.wav").Within(20)
	source.Near = 20 // so that distance plays no part
	e := g.w.Spawn(transform.At(100, 55), source)
	g.wantLevels("above", 0.5, 0.5)
	g.move(e, 105, 50)
	g.wantLevels("half right", 0.5*math.Sqrt(0.5), 0.5)
	g.move(e, 110, 50)
	g.wantLevels("right", 0, 0.5)
	g.move(e, 85, 50)
	g.wantLevels("left", 0.5, 0)
	ecs.Write[transform.Transform](g.w).Edit(listener).Rotation = math.Pi
	g.wantLevels("left of a listener who is upside down", 0, 0.5)
}

func TestVolumeFallsWithDistance(t *testing.T) {
	g := newGame(t)
	listener := g.w.Spawn(transform.At(0, 0), audio.Listener{})
	source := audio.Loop("level.wav").Within(12)
	source.Near = 2
	if _, err := transform.SpawnChild(g.w, g.w.Spawn(transform.At(3, 0)), transform.At(-3, 0), source); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]float64{{0, 0.5}, {2, 0.5}, {7, 0.125}, {11, 0.005}, {12, 0}, {500, 0}, {-7, 0.125}} {
		g.move(listener, 0, c[0])
		g.wantLevels("at a distance", c[1], c[1])
	}
}

func TestPitchAndTimeScaleMultiplyTheFrequencyAtAnyFileRate(t *testing.T) {
	for _, c := range []struct {
		rate         int
		pitch, scale float64
	}{{8000, 1, 1}, {22050, 2, 1}, {44100, 0.5, 1}, {48000, 1, 1}, {96000, 1.5, 1}, {44100, 3, 0.25}} {
		g := newGame(t)
		g.files["a.wav"] = wav(c.rate, 0.1, sine(400))
		g.w.Spawn(audio.Loop("a.wav").WithPitch(c.pitch))
		if err := g.SetTimeScale(c.scale); err != nil {
			t.Fatal(err)
		}
		if worst := g.run(30).errorFrom(sine(400 * c.pitch * c.scale)); worst > 0.001 { // over several loops
			t.Errorf("%+v: the samples are off by %v", c, worst)
		}
	}
}

func TestAStereoFileKeepsItsSides(t *testing.T) {
	g := newGame(t)
	g.files["a.wav"] = wav(fileRate, 1, level(0.25), level(-0.75))
	audio.Play(g.w, audio.Once("a.wav"))
	g.wantLevels("stereo", 0.25, -0.75)
}

func TestVolumesMultiplyAndZeroIsSilence(t *testing.T) {
	g := newGame(t)
	audio.Play(g.w, audio.Once("level.wav").WithVolume(0))
	e := g.w.Spawn(audio.Loop("level.wav").On("music").WithVolume(0.5))
	g.settings.Volume, g.settings.Bus("music").Volume = 0.5, 0.8
	g.wantLevels("all three", 0.1, 0.1)
	for _, volume := range []func() *float64{
		func() *float64 { return &g.settings.Volume },
		func() *float64 { return &g.settings.Bus("music").Volume },
		func() *float64 { return &g.sources.Edit(e).Volume },
	} {
		before := *volume()
		*volume() = 0
		g.wantLevels("one at 0", 0, 0)
		*volume() = before
		g.wantLevels("restored", 0.1, 0.1)
	}
}

func TestNothingClicks(t *testing.T) {
	for _, name := range []string{"level.wav", "long.wav"} {
		g := newGame(t)
		g.files["long.wav"] = wav(fileRate, 11, level(0.5))
		g.settings.MaxVoices = 1
		g.w.Spawn(transform.At(0, 0), audio.Listener{})
		e := g.w.Spawn(transform.At(0, 0), audio.Loop(name).Within(20))
		var all stereo
		for _, act := range []func(){
			func() {},
			func() { g.sources.Edit(e).Volume = 0.1 },
			func() { g.sources.Edit(e).Volume = 1 },
			func() { g.move(e, 8, 0) },
			func() { g.move(e, 0, 0) },
			func() { g.SetPaused(true) },
			func() { g.SetPaused(false) },
			func() { audio.Play(g.w, audio.Once("blip.wav").WithVolume(1.5)) }, // steals the voice, and ends far from zero
			func() { audio.Restart(g.w, e) },
			func() { g.w.Destroy(e) },
		} {
			act()
			all = append(all, g.run(10)...)
		}
		if g.out.starts != 4 || slices.Max(all) < 0.74 {
			t.Errorf("%s: %d voices started, and the peak is %v", name, g.out.starts, slices.Max(all))
		}
		if jump := all.jump(); jump > 0.01 {
			t.Errorf("%s: the samples jump by %v", name, jump)
		}
		g.wantLevels("at the end", 0, 0)
	}
}

func TestAVoiceThatTakesOverFromAnotherKeepsTheLevel(t *testing.T) {
	g := newGame(t)
	e := g.w.Spawn(audio.Loop("level.wav"))
	for what, act := range map[string]func(){
		"told not to loop": func() { g.sources.Edit(e).Loop = false },
		"sought":           func() { g.sources.Edit(e).Offset = 0.5 },
		"reloaded":         func() { audio.SoundsOf(g.w).Reload() },
	} {
		g.run(2)
		act()
		if samples := g.run(2); slices.Max(samples) > 0.501 || slices.Min(samples) < 0.47 {
			t.Errorf("%s: the level of 0.5 ranges from %v to %v", what, slices.Min(samples), slices.Max(samples))
		}
	}
}

func TestALoudMixIsLimitedAndKeepsItsShape(t *testing.T) {
	g := newGame(t)
	g.w.Spawn(audio.Loop("tone.wav").WithVolume(8))
	g.run(3)
	samples := g.run(3)
	if worst := samples.errorFrom(func(t float64) float64 { return 2 * sine(400)(t) }); worst > 0.01 || slices.Max(samples) > 1 || slices.Min(samples) < -1 {
		t.Errorf("the samples reach %v, and are off a sine by %v", slices.Max(samples), worst)
	}
}

func TestTheNearestListenerSetsTheVolume(t *testing.T) {
	g := newGame(t)
	e := g.w.Spawn(transform.At(0, 10), audio.Loop("level.wav").Within(20))
	g.wantLevels("no listener", 0, 0)
	audio.PlayAt(g.w, audio.Once("blip.wav"), geom.V(-500, 0))
	g.run(1)
	g.wantReports("give the camera or the player an audio.Listener")

	first := g.w.Spawn(transform.At(0, 0), audio.Listener{})
	g.w.Spawn(transform.At(0, 25), audio.Listener{})
	g.wantLevels("two in range", 0.125, 0.125)
	ecs.Component[audio.Listener](g.w).SetEnabled(first, false)
	g.wantLevels("the farther alone", 0.5/16, 0.5/16)
	g.move(e, 0, 25)
	g.wantLevels("at the second", 0.5, 0.5)
	if g.out.starts != 1 {
		t.Errorf("%d voices started, want one for all listeners", g.out.starts)
	}
}

func TestAOneShotIsHeardFromItsPlaceAndWhole(t *testing.T) {
	g := newGame(t)
	g.w.Spawn(transform.At(0, 0), audio.Listener{})
	g.files["tick.wav"] = wav(48000, 0.008, level(0.5)) // over within its frame
	audio.PlayAt(g.w, audio.Once("tick.wav"), geom.V(10, 0))
	samples := g.run(3)
	if left, right := samples[2*380], samples[2*380+1]; left != 0 || right != 0.125 {
		t.Errorf("the levels near its end are %v and %v", left, right)
	}
	g.wantLevels("afterwards", 0, 0)
}

func TestTheQuietestGiveWayWithoutFlapping(t *testing.T) {
	g := newGame(t)
	g.settings.MaxVoices = 2
	g.w.Spawn(audio.Loop("level.wav").WithVolume(0.1))
	rival := g.w.Spawn(audio.Loop("level.wav").WithVolume(0.19))
	g.w.Spawn(audio.Loop("level.wav").WithVolume(0.2))
	loudest := g.w.Spawn(audio.Loop("level.wav").WithVolume(0.8))
	g.wantLevels("the two loudest", 0.5, 0.5)
	for i := range 20 {
		g.sources.Edit(rival).Volume = 0.19 + 0.02*float64(i%2)
		g.run(1)
	}
	if g.out.starts != 2 || g.out.stops != 0 {
		t.Errorf("%d starts and %d stops while two were nearly equal", g.out.starts, g.out.stops)
	}
	g.sources.Edit(rival).Volume = 0.4
	g.wantLevels("clearly louder", 0.6, 0.6)
	g.w.Destroy(loudest)
	g.wantLevels("a voice is free again", 0.3, 0.3)
}

func TestAPausedFrameKeepsItsPlaceAndLeavesItsVoicesToTheMenu(t *testing.T) {
	g := newGame(t)
	g.settings.MaxVoices, g.settings.Bus("menu").RealTime = 1, true
	g.w.Spawn(audio.Once("clock.wav").WithVolume(10))
	g.run(30)
	g.SetPaused(true)
	g.wantLevels("paused", 0, 0)
	audio.Play(g.w, audio.Once("level.wav")) // dropped
	audio.Play(g.w, audio.Once("blip.wav").On("menu").WithVolume(0.5))
	g.wantLevels("the menu", 0.25, 0.25)
	g.run(60)
	g.SetPaused(false)
	const fade = 0.01
	g.wantLevels("resumed", 10*clock(31.0/60+fade), 10*clock(31.0/60+fade))
	if g.out.starts != 2 {
		t.Errorf("%d voices started", g.out.starts)
	}
}

func TestABusAndASourcePauseAlone(t *testing.T) {
	g := newGame(t)
	g.w.Spawn(audio.Loop("level.wav").On("music"))
	e := g.w.Spawn(audio.Loop("level.wav").WithVolume(0.5))
	g.wantLevels("both", 0.75, 0.75)
	g.settings.Bus("music").Paused = true
	g.wantLevels("the bus paused", 0.25, 0.25)
	g.settings.Bus("music").Paused, g.sources.Edit(e).Paused = false, true
	g.wantLevels("the source paused", 0.5, 0.5)
}

func TestASourceThatComesBackIntoEarshotIsAtTheRightPlace(t *testing.T) {
	for name, seconds := range map[string]float64{"clock.wav": 2, "stream.wav": 12} {
		g := newGame(t)
		listener := g.w.Spawn(transform.At(0, 0), audio.Listener{})
		e := g.w.Spawn(transform.At(0, 0), audio.Loop(name).Within(5).WithVolume(5).WithPitch(4))
		g.run(10)
		g.move(listener, 100, 0)
		g.run(100)
		g.sources.Edit(e).Pitch = 2
		g.run(200)
		g.move(listener, 0, 0)
		at := math.Mod((110*4+201*2)/60.0, seconds)
		g.wantLevels(name, 5*clock(at), 5*clock(at))
		if got, ok := audio.Playhead(g.w, e); !ok || math.Abs(got-at) > 1e-9 || g.out.starts != 2 {
			t.Errorf("%s: the playhead is %v, want %v; %d voices started", name, got, at, g.out.starts)
		}
	}
}
