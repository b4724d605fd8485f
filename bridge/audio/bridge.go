package audio

import (
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// bridge has the passes that the frame runs: each step advances the timeline, and each push turns
// what can be heard of it into a batch of voices.
type bridge struct {
	world      *ecs.World
	time       ecs.Resource[schedule.Time]
	settings   *Settings
	timeline   *timeline
	mirror     *mirror
	hearing    *hearing
	cache      *cache
	voices     voices
	scratchUse storage.Gauge // tells when the lists of one push can be dropped

	backend driver.Backend
	silent  bool // there is no backend, or it has no device
	lost    bool // the backend may have missed a batch

	synced Settings // without its buses
}

// Attach gives a frame sound. The backend becomes the frame's, and closes with it. With
// nil nothing is heard, but files are loaded and sources finish as they would with one.
func Attach(frame *sync.Frame, backend driver.Backend) error {
	w := frame.World()
	b := &bridge{
		world: w, time: ecs.ReadResource[schedule.Time](w), settings: SettingsOf(w), timeline: ecs.WriteResource[timeline](w),
		hearing: newHearing(w), cache: newCache(w),
		backend: backend, silent: backend == nil,
	}
	if err := frame.AddMirror(sync.Mirror{Name: "audio", Step: b.step, Push: b.push, Apply: b.apply, Repeat: b.repeat, Close: b.close}); err != nil {
		return errors.Join(err, b.closeBackend())
	}
	b.timeline.busByName = map[string]*bus{}
	ecs.Internals(plumbing.Key{}, w).Exempt(reflect.TypeFor[Settings]()) // each peer has its own volumes
	w.Wire(func() { b.mirror = newMirror(w, b.timeline, b.hearing, b.cache) })
	return nil
}

// step moves the game's sounds on. Edits come first, so one counts from the same step whether a push saw it or not.
func (b *bridge) step(frame sync.MirrorState) profile.Counts {
	visited := b.followEdits(frame.Full)
	b.advance(false, b.time.Peek().Step)
	b.mirror.finishDue()
	return profile.Counts{Visited: visited}
}

// follow brings the timeline to the end of a frame.
func (b *bridge) follow(frame sync.MirrorState) profile.Counts {
	editing := schedule.ModeOf(b.world) == schedule.Edit
	if !editing {
		b.advance(true, frame.Elapsed.Seconds()) // before the edits, so that a long frame does not eat into a new sound
	}
	visited := b.followEdits(frame.Full)
	visited += b.mirror.takeShots(func(bus string) bool { return b.running(bus, frame) })
	if !editing {
		b.mirror.finishDue()
	}
	return profile.Counts{Visited: visited}
}

// repeat stands in for push in a frame that is run again after a restore, of which nothing is heard.
func (b *bridge) repeat(frame sync.MirrorState) profile.Counts {
	counts := b.follow(frame)
	for _, bus := range b.timeline.buses {
		bus.resumed = bus.clock
	}
	return counts
}

func (b *bridge) running(bus string, frame sync.MirrorState) bool {
	return b.speedOf(b.busSettings(bus), frame) > 0
}

// speedOf returns how fast a bus plays, where 1 is real time.
func (b *bridge) speedOf(bus Bus, frame sync.MirrorState) float64 {
	switch {
	case bus.Paused || schedule.ModeOf(b.world) == schedule.Edit:
		return 0
	case bus.RealTime:
		return 1
	}
	return frame.Speed
}

func (b *bridge) push(frame sync.MirrorState) profile.Counts {
	b.voices.begin(b.lost)
	visited := b.follow(frame).Visited + b.mirror.followMoves(frame.Full)
	if b.mirror.restored {
		b.catchUp(frame)
	}
	if b.mirror.startShots() {
		b.mirror.finishDue() // those of no length
	}
	b.syncSettings()

	heard, tested := b.hearing.cull()
	for _, id := range heard {
		p := b.timeline.playbacks.At(id)
		volume, pitch := p.source.Volume*volumeOrZero(p.bus.Volume)*volumeOrZero(b.synced.Volume), p.speed()*b.speedOf(p.bus.Bus, frame)
		if !p.stopped && p.sound.file != nil && pitch <= driver.MaxPitch {
			b.cache.checkDamage(p.sound)
			left, right := b.hearing.gains(p)
			b.voices.offer(candidate{playback: p, pitch: pitch, left: float32(volume * left), right: float32(volume * right)})
		}
	}
	b.voices.assign(max(b.synced.MaxVoices, 0))
	b.voices.releaseFinished()
	b.voices.batch.Elapsed = frame.Elapsed
	b.scratchUse.Note(len(heard) + len(b.mirror.over))
	b.endPush()

	counts := b.batchSize()
	counts.Visited = visited + tested
	return counts
}

func (b *bridge) followEdits(full bool) (visited int) {
	if reloaded := b.cache.follow(); reloaded {
		for p := range b.timeline.all {
			if !p.stopped && !p.finished {
				p.schedule()
			}
		}
	}
	return b.mirror.followEdits(full)
}

// advance moves on the clocks of the buses that are in real time, or of those that are not.
func (b *bridge) advance(realTime bool, seconds float64) {
	for _, bus := range b.timeline.buses {
		if now := b.busSettings(bus.name); bus.running && now.RealTime == realTime && !now.Paused {
			bus.clock += seconds
		}
	}
}

func (b *bridge) busSettings(name string) Bus {
	if bus := b.settings.Buses[name]; bus != nil {
		return *bus
	}
	return defaultBus()
}

// syncSettings reports each value that has just gone bad.
func (b *bridge) syncSettings() {
	now := b.settings
	if !validVolume(now.Volume) && validVolume(b.synced.Volume) {
		b.world.Report(fmt.Errorf("audio.Settings.Volume is %v; it must be from 0 to %d", now.Volume, maxVolume))
	}
	if now.MaxVoices < 0 && b.synced.MaxVoices >= 0 {
		b.world.Report(fmt.Errorf("audio.Settings.MaxVoices is %d; it must be 0 or more", now.MaxVoices))
	}
	b.synced = Settings{Volume: now.Volume, MaxVoices: now.MaxVoices}
	for _, bus := range b.timeline.buses {
		before := bus.Volume
		if bus.Bus = b.busSettings(bus.name); !validVolume(bus.Volume) && validVolume(before) {
			b.world.Report(fmt.Errorf("audio bus %q: Volume is %v; it must be from 0 to %d", bus.name, bus.Volume, maxVolume))
		}
	}
}

func validVolume(volume float64) bool { return volume >= 0 && volume <= maxVolume }

// volumeOrZero turns a volume that is out of range into silence.
func volumeOrZero(volume float64) float64 {
	if validVolume(volume) {
		return volume
	}
	return 0
}

func (b *bridge) endPush() {
	b.mirror.endPush()
	for _, bus := range b.timeline.buses {
		bus.pushed = bus.clock
	}
	for i := 0; b.mirror.history != nil && i < len(b.voices.active); i++ {
		v := &b.voices.active[i]
		v.playhead = v.playback.playhead(v.playback.bus.clock)
	}
	b.cache.trim()
	if b.timeline.trim(); b.scratchUse.Ebbed() {
		b.voices.candidates, b.mirror.over, b.mirror.ended, b.mirror.pendingShots = nil, nil, nil, nil
	}
}

func (b *bridge) batchSize() profile.Counts {
	batch := &b.voices.batch
	voices, ids := len(batch.Start)+len(batch.Change), len(batch.Stop)+len(batch.Release)
	return profile.Counts{Sent: voices + ids, Bytes: voices*int(unsafe.Sizeof(driver.Voice{})) + ids*int(unsafe.Sizeof(driver.VoiceID(0)))}
}

func (b *bridge) apply() (profile.Counts, error) {
	if b.silent {
		return profile.Counts{}, nil
	}
	b.lost = true // it stays so if the backend panics
	err := b.backend.Apply(&b.voices.batch)
	if b.silent = errors.Is(err, driver.ErrNoDevice); b.silent {
		b.world.Report(err)
		err = nil
	}
	b.lost = err != nil
	return b.batchSize(), err
}

func (b *bridge) close() error {
	defer b.cache.close()
	b.mirror.close()
	*b.timeline = timeline{}
	return b.closeBackend()
}

func (b *bridge) closeBackend() error {
	if b.backend == nil {
		return nil
	}
	return b.backend.Close()
}
