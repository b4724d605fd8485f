package replay

import (
	"slices"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// audience is the resource that lists the witnesses of a world's frame. They share
// one mirror, since a frame keeps its mirrors for good and recordings come and go.
type audience struct {
	ecs.Wiring
	frame     *sync.Frame
	time      ecs.Resource[schedule.Time]
	witnesses []*witness
}

func audienceOf(frame *sync.Frame) (*audience, error) {
	a := ecs.WriteResource[audience](frame.World())
	if a.frame != frame {
		if err := frame.AddMirror(sync.Mirror{Name: "replay", Step: a.step}); err != nil {
			return nil, err
		}
		*a = audience{frame: frame, time: ecs.ReadResource[schedule.Time](frame.World())}
	}
	return a, nil
}

func (a *audience) step(sync.MirrorState) profile.Counts {
	if now := a.time.Peek(); !now.Repeated {
		for _, w := range a.witnesses {
			w.hashes, w.steps = append(w.hashes, a.frame.Hash()), append(w.steps, now.Steps)
		}
	}
	return profile.Counts{}
}

// witness gathers the hashes of a frame's steps.
type witness struct {
	frame    *sync.Frame
	audience *audience // nil unless it is watching
	// hashes has one for each step since the last take, and steps their numbers.
	hashes, steps []uint64
}

func (w *witness) watch(frame *sync.Frame) error {
	a, err := audienceOf(frame)
	if err == nil {
		w.leave()
		w.frame, w.audience, a.witnesses = frame, a, append(a.witnesses, w)
	}
	return err
}

func (w *witness) leave() {
	if a := w.audience; a != nil {
		w.audience, a.witnesses = nil, slices.DeleteFunc(a.witnesses, func(other *witness) bool { return other == w })
	}
}

// take returns the hashes of the steps and then that of the present, with the numbers of the
// steps. They are valid until the next step.
func (w *witness) take() (hashes, steps []uint64) {
	w.hashes = append(w.hashes, w.frame.Hash())
	hashes, steps = w.hashes, w.steps
	w.hashes, w.steps = hashes[:0], steps[:0]
	return hashes, steps
}
