package physics

import "github.com/tandem2d/tandem/internal/history"

// NewHistory lists the parts that have lasting state. Each goes back by itself, and none writes
// to the world. The waiting forces, the wake notes and the movers are the world's.
func (b *pipeline) NewHistory(depth int) history.Owner {
	m := b.mirror
	return history.Owners{
		m.newHistory(depth),
		m.watch.newHistory(depth),
		m.settings.newHistory(depth),
		m.bodies.newHistory(depth),
		m.colliders.newHistory(depth),
		m.terrains.newHistory(depth),
		m.streamer.newHistory(depth),
		m.joints.newHistory(depth),
		m.baselines.newHistory(depth),
		b.writeBack.newHistory(depth),
		b.teleports.newHistory(depth),
		b.queries.overlay.newHistory(depth),
		b.queries.platforms.newHistory(depth),
		b.contacts.NewHistory(depth),
		b.backend.NewHistory(depth), // last, since it may have to be rebuilt from the others
		history.AfterRestore(b.recoverBackend),
	}
}

// recoverBackend deals with a backend that could not take the restored records as they are, as
// with one that has just replaced another.
func (b *pipeline) recoverBackend() {
	if b.backend.Lost() {
		b.mirror.backendReplaced()
		_ = b.flush() // Restored tells if it is still lost
	}
}

func (b *pipeline) Restored() (exact bool, err error) { return b.backend.Restored() }
