package audio_test

import (
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/sync"
)

// newScoredGame runs score in each step, in a frame that has a history.
func newScoredGame(t *testing.T, config sync.Config, score func(w *ecs.World, step uint64)) *game {
	t.Helper()
	out := &spy{Backend: memory.New()}
	g := newGameWith(t, out, config)
	g.out, g.files["short.wav"], g.files["long.wav"] = out, wav(fileRate, 0.07, sine(300)), wav(fileRate, 2, clock)
	g.must(g.Systems().Add(schedule.Serial("score", schedule.Fixed, func(w *ecs.World, c *schedule.Context) { score(w, c.Time.Steps) })))
	return g
}

func (g *game) must(err error) {
	g.tb.Helper()
	if err != nil {
		g.tb.Fatal(err)
	}
}

func TestRollingBackInEveryFrameChangesNoSample(t *testing.T) {
	score := func(w *ecs.World, step uint64) {
		switch step % 11 {
		case 0:
			audio.Play(w, audio.Once("short.wav"))
		case 2:
			w.Spawn(ecs.Name("chime"), audio.Once("short.wav"))
		case 4:
			w.Spawn(ecs.Name("drone"), audio.Once("long.wav").On("late"))
		case 5:
			audio.Restart(w, w.Find("chime"))
		case 9:
			w.Destroy(w.Find("drone"))
		}
	}
	straight, checked := newScoredGame(t, sync.Config{}, score), newScoredGame(t, sync.Config{CheckRollback: 8}, score)
	if !slices.Equal(straight.run(60), checked.run(60)) || straight.out.starts != checked.out.starts || straight.out.starts < 20 {
		t.Errorf("the samples differ, with %d voices started against %d", checked.out.starts, straight.out.starts)
	}
}

func TestACorrectionPlaysTheOneShotsThatWereMissedAndNoOthers(t *testing.T) {
	shots := map[uint64]string{2: "long.wav"}
	g := newScoredGame(t, sync.Config{History: 8}, func(w *ecs.World, step uint64) {
		if sound := shots[step]; sound != "" {
			audio.Play(w, audio.Once(sound))
		}
	})
	g.run(6)
	shots = map[uint64]string{1: "short.wav", 3: "long.wav"}
	g.must(g.Restore(0))
	if g.run(7); g.out.starts != 2 || g.out.stops != 0 || g.out.last.Offset != 0 || g.out.last.Sound.Frames != 560 {
		t.Errorf("%d voices started and %d stopped, the last being %+v; want the short sound to join, whole", g.out.starts, g.out.stops, g.out.last)
	}
}

func TestARewindTakesASourceBackAndEndsTheOneShots(t *testing.T) {
	g := newScoredGame(t, sync.Config{History: 60}, func(w *ecs.World, step uint64) {
		if step == 50 {
			audio.Play(w, audio.Once("long.wav"))
		}
	})
	music := g.w.Spawn(audio.Once("long.wav"))
	g.run(60)
	g.must(g.Rewind(30))
	if at, _ := audio.Playhead(g.w, music); float32(at) != 0.5 {
		t.Errorf("the playhead is at %v, want 0.5", at)
	}
	if g.run(1); g.out.stops != 2 || g.out.starts != 3 || g.out.last.Offset != fileRate/2 {
		t.Errorf("%d voices stopped and %d started, the last at %d", g.out.stops, g.out.starts, g.out.last.Offset)
	}
}

func TestFramesThatAreRepeatedInAPauseLeaveNoOneShotsWaiting(t *testing.T) {
	g := newScoredGame(t, sync.Config{History: 8}, func(w *ecs.World, step uint64) {
		if step < 4 {
			audio.Play(w, audio.Once("long.wav"))
		}
	})
	g.run(4)
	before, timeline := g.out.starts, sync.TimelineOf(plumbing.Key{}, g.Frame)
	for _, state := range []int{0, 4} {
		g.must(timeline.Seek(state))
		timeline.SkipHalted(true)
		g.SetPaused(true)
		g.run(1)
	}
	g.SetPaused(false)
	if g.run(2); before != 4 || g.out.starts != before {
		t.Errorf("%d voices had started before the scrubbing and %d after it, want 4", before, g.out.starts)
	}
}

func TestPeersWithTheirOwnVolumesAndPreloadsHaveOneHash(t *testing.T) {
	a, b := newGameWith(t, nil, sync.Config{History: 2}), newGameWith(t, nil, sync.Config{History: 2})
	b.settings.Volume, b.settings.Bus("music").Volume = 0.5, 0
	audio.SoundsOf(b.w).Preload("blip.wav")
	a.run(2)
	if b.run(2); a.Hash() != b.Hash() {
		t.Error("the hashes differ")
	}
}
