//go:build cgo

package soak_test

import (
	"encoding/binary"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/memory"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	tandem "github.com/tandem2d/tandem/sync"
)

// A voice tells its file by the rate, and the writing of that by the first sample.
const soundRate, shotRate = 1000, 2000

const (
	shotName     = "shot.wav"
	streamedName = "long.wav"
	manyVoices   = 64
)

var soundNames = []string{"a.wav", "b.wav", streamedName}

// recording sums up a sound file. It is zero for one that cannot be played.
type recording struct {
	rate, frames int
	first        float32
}

// sounds is what the game knows of what it plays. None of it goes back.
type sounds struct {
	speaker    *speaker
	recordings map[string]recording
	shots      []audio.OneShot // since the last push
	recuts     int             // how often a file has changed its length
}

func (g *game) addSound() {
	g.open++
	g.speaker, g.recordings = newSpeaker(g, memory.New()), map[string]recording{}
	g.must(audio.Attach(g.frame, g.speaker))
	g.must(g.frame.AddMirror(tandem.Mirror{Name: "ear", Push: g.listen, Repeat: g.forgetShots}))
	g.writeSound(shotName, recording{rate: shotRate, frames: 200})
	for _, name := range soundNames {
		g.recut(name)
	}
	ecs.Subscribe(g.w, func(e ecs.Entity, _ audio.Finished) {
		if g.tally["sounds finished"]++; g.oneIn(2) {
			audio.Restart(g.w, e)
		}
	})
}

func (g *game) soundEdits() []edit {
	library, settings := audio.SoundsOf(g.w), audio.SettingsOf(g.w)
	name := func() string { return pick(g.dice, soundNames...) }
	return []edit{
		{"add a source", g.addSource},
		{"add a listener", func() bool { return g.add(g.placement(), audio.Listener{}) }},
		{"replace a source", func() bool { return rewrite(g, g.sources, g.source) }},
		{"adjust a source", func() bool {
			return change(g, g.sources, func(s *audio.Source) {
				s.Paused, s.Loop, s.Bus = g.oneIn(4), g.oneIn(2), g.bus()
				*pick(g.dice, &s.Volume, &s.Pitch, &s.Offset, &s.Near) = pick(g.dice, g.Float64(), g.Float64(), 0, g.badAmount())
			})
		}},
		{"toggle a source or listener", func() bool { return g.oneIn(2) && toggle(g, g.listeners) || toggle(g, g.sources) }},
		{"restart a source", func() bool { return with(holder(g, g.sources), func(e ecs.Entity) { audio.Restart(g.w, e) }) }},
		{"play a one-shot", always(func() {
			shot := audio.OneShot{Source: g.source(), Position: g.within(8)}
			shot.Sound, shot.Loop, shot.Offset = shotName, false, 0
			if g.shots = append(g.shots, shot); shot.Positional {
				audio.PlayAt(g.w, shot.Source, shot.Position)
			} else {
				audio.Play(g.w, shot.Source)
			}
		})},
		{"set a bus", always(func() {
			*settings.Bus(g.bus()) = audio.Bus{Volume: pick(g.dice, 1, 1, g.Float64(), g.badAmount()), Paused: g.oneIn(5), RealTime: g.oneIn(3)}
			settings.MaxVoices = pick(g.dice, manyVoices, manyVoices, g.IntN(3))
		})},
		{"preload a sound", always(func() { library.Preload(name()) })},
		{"release a sound", always(func() { library.Release(name()) })},
		{"reload a sound", always(func() {
			if name := name(); g.oneIn(4) || g.recordings[name].frames == 0 {
				g.recut(name)
			} else {
				g.writeSound(name, g.recordings[name])
			}
		})},
	}
}

func (g *game) addSource() bool {
	return g.add(append(pick(g.dice, nil, []any{g.body()}), g.source(), g.placement())...)
}

func (g *game) bus() string { return pick(g.dice, "", "", "music", "menu") }

func (g *game) source() audio.Source {
	return audio.Source{
		Sound: pick(g.dice, soundNames[0], soundNames[1], streamedName, pick(g.dice, soundNames[0], "missing.wav")), Bus: g.bus(),
		Volume: g.between(0.1, 1), Pitch: g.between(0.5, 2), Loop: g.oneIn(2), Offset: pick(g.dice, 0, 0, g.Float64(), 10),
		Positional: g.oneIn(2), Near: pick(g.dice, 0.0, 2), Range: g.between(5, 25),
	}
}

// recut gives a file another length, or breaks it. That changes when sources finish, and no restore undoes it.
func (g *game) recut(name string) {
	r := recording{rate: soundRate, frames: pick(g.dice, 0, 30, 200, 200, 700, 700)}
	if name == streamedName && r.frames > 0 {
		r.frames += 10 * soundRate
	}
	g.writeSound(name, r)
	g.recuts++
}

func (g *game) writeSound(name string, r recording) {
	first := uint8(g.tag())
	r.first = (float32(first) - 128) / 128
	type header struct {
		Format, Channels uint16
		Rate, ByteRate   uint32
		Block, Bits      uint16
		Data             [4]byte
		Size             uint32
	}
	file, err := binary.Append([]byte("RIFF\xff\xff\xff\xffWAVEfmt \x10\x00\x00\x00"), binary.LittleEndian,
		header{1, 1, uint32(r.rate), uint32(r.rate), 1, 8, [4]byte([]byte("data")), uint32(r.frames)})
	g.must(err)
	for i := range r.frames {
		file = append(file, first+uint8(37*i))
	}
	if r.frames == 0 {
		file, r = []byte("no sound"), recording{}
	}
	g.disk.write(name, file)
	g.recordings[name] = r
	audio.SoundsOf(g.w).Reload(name)
}

// hush ends all voices, and with them the goroutines of those that stream.
func (g *game) hush() {
	settings := audio.SettingsOf(g.w)
	settings.Volume = 0
	g.play()
	g.tick(step)
	settings.Volume = 1
}

// ears are the listeners, as places and the directions of their right sides.
func (g *game) ears() (ears [][2]geom.Vec2) {
	for _, e := range g.oldestFirst() {
		if at, _ := g.worlds.Get(e); g.w.Active(e) && g.listeners.Enabled(e) {
			ears = append(ears, [2]geom.Vec2{at.Origin, geom.V(1, 0).Rotate(at.Rotation)})
		}
	}
	return ears
}
