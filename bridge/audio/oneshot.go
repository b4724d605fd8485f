package audio

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

// maxShotFaults bounds the one-shots that are remembered as reported.
const maxShotFaults = 1024

// OneShot is the event that plays a sound which belongs to no entity. [Play] and [PlayAt]
// send it, and a parallel system does so with its own [ecs.Sender]. It cannot loop or be
// paused, and is dropped if its bus is paused at the time.
type OneShot struct {
	Source
	// Position is where a positional source is, in the world.
	Position geom.Vec2
}

// Play sends a [OneShot] that is heard everywhere alike.
func Play(w *ecs.World, s Source) {
	s.Positional = false
	ecs.SenderOf[OneShot](w).Send(OneShot{Source: s})
}

// PlayAt sends a [OneShot] that is heard from a place.
func PlayAt(w *ecs.World, s Source, position geom.Vec2) {
	s.Positional = true
	ecs.SenderOf[OneShot](w).Send(OneShot{s, position})
}

// takeShots collects the one-shots whose buses are running, and returns how many there were in all.
func (m *mirror) takeShots(running func(bus string) bool) (visited int) {
	for _, shot := range m.shots.Read() {
		if visited++; m.validShot(&shot) && shot.Sound != "" && running(shot.Bus) {
			if m.timeline.busNamed(shot.Bus); !m.history.heardBefore(shot.Sound, m.time.Peek().Repeated) {
				m.pendingShots = append(m.pendingShots, shot)
			}
		}
	}
	return visited
}

// startShots gives each pending one-shot a playback, and reports whether there were any.
func (m *mirror) startShots() bool {
	started := len(m.pendingShots) > 0
	for i := range m.pendingShots {
		shot := &m.pendingShots[i]
		p := m.start(ecs.Entity{}, &shot.Source)
		p.place = shot.Position
		m.timeline.set(p, &shot.Source, "")
		m.hearing.update(p)
	}
	m.pendingShots = m.pendingShots[:0]
	return started
}

// validShot refuses all that would never end, too, since nothing could stop it.
func (m *mirror) validShot(shot *OneShot) bool {
	const endless = "; a sound that does not end needs an entity with a Source"
	switch bad := shot.fault(); {
	case bad.field != "":
		m.reportShot(shot.Sound, bad.field, bad.value, bad.want())
	case !shot.Position.Finite():
		m.reportShot(shot.Sound, "Position", shot.Position, "be finite")
	case shot.Pitch == 0:
		m.reportShot(shot.Sound, "Pitch", 0, "be above 0; start from audio.Once")
	case shot.Loop:
		m.reportShot(shot.Sound, "Loop", true, "be false"+endless)
	case shot.Paused:
		m.reportShot(shot.Sound, "Paused", true, "be false"+endless)
	default:
		return true
	}
	return false
}

func (m *mirror) reportShot(sound, field string, value any, want string) {
	if key := [2]string{sound, field}; !m.shotFaults[key] && len(m.shotFaults) < maxShotFaults {
		m.shotFaults[key] = true
		m.world.Report(fmt.Errorf("one-shot %q: %s is %v; it must %s", sound, field, value, want))
	}
}
