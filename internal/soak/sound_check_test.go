//go:build cgo

package soak_test

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/tandem2d/tandem/bridge/audio"
	audiodriver "github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/ecs/geom"
	tandem "github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// speaker stands between the bridge and an audio backend, and keeps what that was given.
type speaker struct {
	*memory.Backend
	game *game

	voices  map[audiodriver.VoiceID]voice
	started []voice // by the last batch
	current bool    // it took that batch
	mixed   uint32  // a sum of all the samples so far
}

type voice struct {
	recording
	loop               bool
	pitch, left, right float64
}

func (v voice) is(o voice) bool {
	return v.recording == o.recording && v.loop == o.loop && v.pitch == o.pitch && math.Abs(v.left-o.left)+math.Abs(v.right-o.right) < 1e-5
}

func voiceOf(v audiodriver.Voice) voice {
	r := recording{rate: v.Sound.Rate, frames: int(v.Sound.Frames)}
	if v.Sound.Stream == nil {
		r.first = v.Sound.Samples[0]
	} else {
		v.Sound.Stream(0, false, func(samples []float32) bool {
			r.first = samples[0]
			return false
		})
	}
	return voice{r, v.Loop, v.Pitch, float64(v.Left), float64(v.Right)}
}

func newSpeaker(g *game, backend *memory.Backend) *speaker {
	return &speaker{Backend: backend, game: g, voices: map[audiodriver.VoiceID]voice{}}
}

func (s *speaker) Apply(batch *audiodriver.Batch) error {
	passed := *batch
	passed.Elapsed = min(passed.Elapsed, 2*step) // an hour's samples would fill the memory
	if tamper := s.game.plant.audio; tamper != nil {
		tamper(&passed)
	}
	s.current = false
	err := s.game.faults.mayFail("audio Apply", func() error {
		s.retain(&passed)
		return s.Backend.Apply(&passed)
	})
	s.current = err == nil
	return err
}

func (s *speaker) retain(batch *audiodriver.Batch) {
	if s.started = nil; batch.Reset {
		clear(s.voices)
	}
	for _, v := range batch.Start {
		s.voices[v.ID] = voiceOf(v)
		s.started = append(s.started, s.voices[v.ID])
		if v.Sound.Stream != nil {
			s.game.tally["voices streamed"]++
		}
	}
	for _, v := range batch.Change {
		known := s.voices[v.ID]
		s.voices[v.ID] = voice{known.recording, known.loop, v.Pitch, float64(v.Left), float64(v.Right)}
	}
	for _, id := range slices.Concat(batch.Stop, batch.Release) {
		delete(s.voices, id)
	}
}

func (s *speaker) Close() error { return s.game.closeBackend("audio Close", s.Backend) }

// listen is a mirror that follows the audio bridge, and so sees the world that that saw.
func (g *game) listen(frame tandem.MirrorState) profile.Counts {
	s := g.speaker
	var bits []byte
	for _, sample := range s.Take() {
		if bits = binary.LittleEndian.AppendUint32(bits, math.Float32bits(sample)); !(sample >= -1 && sample <= 1) {
			g.must(fmt.Errorf("the mixer gave a sample of %v", sample))
		}
	}
	if s.mixed = crc32.Update(s.mixed, crc32.IEEETable, bits); s.current {
		if err := g.checkVoices(frame.Speed); err != nil {
			g.must(fmt.Errorf("audio mirror: %w", err))
		}
	}
	return g.forgetShots(frame)
}

// forgetShots is also for a repeated frame, whose one-shots may have been heard already.
func (g *game) forgetShots(tandem.MirrorState) profile.Counts {
	g.shots = nil
	return profile.Counts{}
}

func (g *game) checkVoices(speed float64) error {
	playing := slices.DeleteFunc(slices.Collect(maps.Values(g.speaker.voices)), func(v voice) bool { return v.pitch == 0 })
	limit, ears := audio.SettingsOf(g.w).MaxVoices, g.ears()
	if len(playing) > limit {
		return fmt.Errorf("%d voices play, where %d may", len(playing), limit)
	}
	for _, shot := range g.shots {
		if want, heard := g.voiceFor(shot.Source, shot.Position, ears, speed); heard && limit == manyVoices {
			if g.tally["one-shots checked"]++; !slices.ContainsFunc(g.speaker.started, want.is) {
				return fmt.Errorf("the one-shot %+v did not start as %+v", shot, want)
			}
		}
	}
	for _, e := range g.oldestFirst() {
		if !g.w.Active(e) || !g.sources.Enabled(e) {
			continue
		}
		source := g.sources.MustGet(e)
		want, heard := g.voiceFor(source, g.worlds.MustGet(e).Origin, ears, speed)
		playhead, _ := audio.Playhead(g.w, e)
		switch at := slices.IndexFunc(playing, want.is); {
		case at >= 0:
			playing = slices.Delete(playing, at, at+1)
			g.tally["voices checked"]++
		case heard && limit == manyVoices && (source.Loop || playhead*soundRate < float64(want.frames-1)):
			return fmt.Errorf("%v lacks the voice %+v for its %+v; there are %+v", e, want, source, playing)
		}
	}
	if at := slices.IndexFunc(playing, func(v voice) bool { return v.rate != shotRate }); at >= 0 {
		return fmt.Errorf("no source accounts for the voice %+v", playing[at])
	}
	return nil
}

// voiceFor works out from the manual how a source sounds.
func (g *game) voiceFor(s audio.Source, place geom.Vec2, ears [][2]geom.Vec2, speed float64) (v voice, heard bool) {
	settings, bus := audio.SettingsOf(g.w), audio.Bus{Volume: 1}
	if set := settings.Buses[s.Bus]; set != nil {
		bus = *set
	}
	if bus.RealTime {
		speed = 1
	}
	if s.Paused || bus.Paused || !saneAmount(bus.Volume) || !saneAmount(s.Volume) || !saneAmount(s.Pitch) || !(s.Offset >= 0 && s.Near >= 0) ||
		math.IsInf(s.Offset+s.Near, 0) {
		return voice{}, false
	}
	gain, pan := 1.0, 0.0
	if s.Positional {
		gain, pan = fade(s, place, ears)
	}
	gain *= s.Volume * bus.Volume * settings.Volume
	v = voice{g.recordings[s.Sound], s.Loop, s.Pitch * speed, gain * math.Sqrt(min(1-pan, 1)), gain * math.Sqrt(min(1+pan, 1))}
	return v, v.frames > 0 && v.pitch > 0 && gain > 1e-9
}

func fade(s audio.Source, place geom.Vec2, ears [][2]geom.Vec2) (gain, pan float64) {
	var sum float64
	for _, ear := range ears {
		if offset := place.Sub(ear[0]); offset.Len() < s.Range && ear[1].Finite() {
			share := 1.0
			if offset.Len() > s.Near {
				share = math.Pow((s.Range-offset.Len())/(s.Range-s.Near), 2)
			}
			gain, sum, pan = max(gain, share), sum+share, pan+share*min(max(2*offset.Dot(ear[1])/s.Range, -1), 1)
		}
	}
	if sum == 0 {
		return 0, 0
	}
	return gain, min(max(pan/sum, -1), 1)
}
