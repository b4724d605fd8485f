package physics

import (
	"errors"
	"sync"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/mover"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
)

var errNoBridge = errors.New("physics: the world has no bridge to query; make its frame first, with sync.New")

// queryLink is the resource through which handles find the world's present bridge.
type queryLink struct {
	bridge *Bridge
	// asked says that one of the world's bridges has answered a query.
	asked bool
}

// queryState is what a bridge keeps for queries.
type queryState struct {
	loans loans

	mutex sync.Mutex
	idle  []*search // as many as have ever run at once
}

func (b *Bridge) attachQueries() {
	link := ecs.WriteResource[queryLink](b.mirror.world)
	if link.bridge != nil {
		link.bridge.unlink(link)
	}
	link.bridge = b
	// After a swap, parallel systems would find the world empty until the first push.
	if link.asked {
		if err := b.flush(); err != nil {
			b.mirror.world.Report(err)
		}
	}
}

func (b *Bridge) detachQueries() {
	b.queries.loans.close()
	b.unlink(ecs.WriteResource[queryLink](b.mirror.world))
}

func (b *Bridge) unlink(link *queryLink) {
	link.asked = link.asked || len(b.queries.idle) > 0
	if link.bridge == b {
		link.bridge = nil
	}
}

// search is the memory of one query in progress.
type search struct {
	bridge     *Bridge
	cutter     outline.Cutter
	pieces     []collide.Hull // what is asked about
	probes     []driver.Probe
	candidates driver.Candidates
	hits       []Hit
	found      []Found

	surroundings surroundings
	moves        mover.Scratch
}

// begin brings the backend up to date, if it may, and returns a search to end.
func (q Queries) begin() (*search, error) {
	if q.view == (ecs.View{}) {
		panic("physics: the zero Queries was used; get one from QueriesOf")
	}
	b := q.link.Get().bridge
	if b == nil {
		return nil, errNoBridge
	}
	state := &b.queries
	if !q.view.Concurrent() {
		state.loans.note(b.mirror.world)
		if err := b.flush(); err != nil {
			return nil, err
		}
	}
	state.mutex.Lock()
	defer state.mutex.Unlock()
	last := len(state.idle) - 1
	if last < 0 {
		return &search{bridge: b}, nil
	}
	s := state.idle[last]
	state.idle = state.idle[:last]
	return s, nil
}

func (s *search) end() {
	s.pieces, s.hits = s.pieces[:0], s.hits[:0]
	state := &s.bridge.queries
	state.mutex.Lock()
	defer state.mutex.Unlock()
	state.idle = append(state.idle, s)
}

// cut makes the pieces those of a shape. Field is its name in an error.
func (s *search) cut(field string, shape geom.Shape, pose geom.Pose) error {
	pieces, err := s.cutter.Cut(shape, geom.Identity())
	if err != nil {
		return badArgument(field, shape, err.Error())
	}
	at := pose.Affine()
	for i := range pieces {
		s.pieces = append(s.pieces, collide.Place(&pieces[i], at))
	}
	return nil
}

// shapeView is what the bridge knows of a shape that the backend has named.
type shapeView struct {
	*driver.Shape // its exact geometry in its body's space, its filter and so on
	collider      ecs.Entity
	// owner is the entity with the Body, or the collider itself if there is none.
	owner ecs.Entity
	// pose places the geometry in the world, where the backend has it now.
	pose geom.Pose
}

func (b *Bridge) shape(id driver.ShapeID) shapeView {
	s := &b.mirror.colliders.shapes.Rows[id]
	r := &b.mirror.bodies.Rows[s.Body]
	return shapeView{Shape: &s.Shape, collider: s.Collider, owner: r.entity, pose: r.Pose}
}
