package replay

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// hashMirror is the resource that lists the logs of a world's frame. They share one
// mirror, since a frame keeps its mirrors for good and recordings come and go.
type hashMirror struct {
	ecs.Wiring
	frame *sync.Frame
	time  ecs.Resource[schedule.Time]
	logs  []*hashLog
}

func mirrorOf(frame *sync.Frame) (*hashMirror, error) {
	m := ecs.WriteResource[hashMirror](frame.World())
	if m.frame != frame {
		if err := frame.AddMirror(sync.Mirror{Name: "replay", Step: m.step}); err != nil {
			return nil, err
		}
		*m = hashMirror{frame: frame, time: ecs.ReadResource[schedule.Time](frame.World())}
	}
	return m, nil
}

func (m *hashMirror) step(sync.MirrorState) profile.Counts {
	if now := m.time.Peek(); !now.Repeated {
		for _, l := range m.logs {
			l.hashes, l.steps = append(l.hashes, m.frame.Hash()), append(l.steps, now.Steps)
		}
	}
	return profile.Counts{}
}

// hashLog gathers the hashes of a frame's steps.
type hashLog struct {
	frame  *sync.Frame
	mirror *hashMirror // nil unless it is attached
	// hashes has one for each step since the last take, and steps their numbers.
	hashes, steps []uint64
}

// attach moves the log to a frame.
func (l *hashLog) attach(frame *sync.Frame) error {
	m, err := mirrorOf(frame)
	if err == nil {
		l.detach()
		l.frame, l.mirror, m.logs = frame, m, append(m.logs, l)
	}
	return err
}

func (l *hashLog) attached() bool { return l.mirror != nil }

func (l *hashLog) detach() {
	if m := l.mirror; m != nil {
		l.mirror, m.logs = nil, slices.DeleteFunc(m.logs, func(other *hashLog) bool { return other == l })
	}
}

// take returns the hashes of the steps and then that of the present, with the numbers of the
// steps. They are valid until the next step.
func (l *hashLog) take() (hashes, steps []uint64) {
	l.hashes = append(l.hashes, l.frame.Hash())
	hashes, steps = l.hashes, l.steps
	l.hashes, l.steps = hashes[:0], steps[:0]
	return hashes, steps
}
