package physics

import (
	"errors"
	"sync"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/physics/internal/collide"
	"github.com/tandem2d/tandem/bridge/physics/internal/contacts"
	"github.com/tandem2d/tandem/bridge/physics/internal/mover"
	"github.com/tandem2d/tandem/bridge/physics/internal/outline"
	"github.com/tandem2d/tandem/bridge/physics/internal/supervisor"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/workers"
)

var errNoBridge = errors.New("physics: the world has no bridge to query; make its frame first, with sync.New")

// queryLink is the resource through which handles find the world's present bridge.
type queryLink struct {
	ecs.Wiring
	// server is a *queryServer, or nil. Nothing in [Queries] names that type, for the reason given in [Bridge].
	server any
	// asked says that an earlier bridge of the world answered a query.
	asked bool
}

// queryServer is what a bridge has for queries. They change nothing in it but scratch.
type queryServer struct {
	mirror    *mirror
	backend   *supervisor.Supervisor
	overlay   *overlay
	platforms platforms

	meter *plumbing.Meter

	mutex sync.Mutex // guards the tallies of queries too
	idle  []*search  // as many as have ever run at once
}

// attach has the world's queries come here, and reports whether it has had any before.
func (q *queryServer) attach() (asked bool) {
	link := ecs.WriteResource[queryLink](q.mirror.world)
	link.server = q
	ecs.WriteResource[workers.Prologue](q.mirror.world).Run = func() { q.platforms.predict(q.overlay) }
	return link.asked
}

func (q *queryServer) detach() {
	link := ecs.WriteResource[queryLink](q.mirror.world)
	*link = queryLink{asked: link.asked || len(q.idle) > 0}
	ecs.WriteResource[workers.Prologue](q.mirror.world).Run = nil
	q.overlay.reset()
	q.overlay.late.Close()
}

// search is the memory of one query in progress.
type search struct {
	server  *queryServer
	pending *overlay // nil in parallel code, which sees the last push
	cost    queryCost

	cutter     outline.Cutter
	pieces     []collide.Hull // what is asked about
	probes     []driver.Probe
	candidates driver.Candidates
	hits       []Hit
	found      []Found

	first        firstHits
	surroundings surroundings
	moves        mover.Scratch
	// Parts reads terrain, and neighbours does so while a piece of that is in hand.
	parts, neighbours partReader
}

// beginSearch returns a search, which the caller must end.
func beginSearch(q Queries) (*search, error) { return beginMany(q, 1) }

// beginMany is beginSearch for a search that counts as so many queries.
func beginMany(q Queries, queries int) (*search, error) {
	if q.view == (ecs.View{}) {
		panic("physics: the zero Queries was used; get one from QueriesOf")
	}
	server, ok := q.link.Get().server.(*queryServer)
	if !ok {
		return nil, errNoBridge
	}
	s := server.take(server.tallyFor(q.scope), queries)
	s.cost.start()
	if s.pending = nil; !q.view.Concurrent() {
		s.pending = server.overlay
		s.pending.update()
	}
	return s, nil
}

func (q *queryServer) take(tally *plumbing.QueryTally, queries int) (s *search) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if last := len(q.idle) - 1; last >= 0 {
		s, q.idle = q.idle[last], q.idle[:last]
	} else {
		s = &search{server: q}
		s.first = firstHits{search: s, clip: s.first.testPushed, yieldPart: s.first.testPart}
	}
	s.cost.open(tally, queries)
	return s
}

func (s *search) end() {
	s.pieces = s.pieces[:0]
	took := s.cost.stop()
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	s.cost.close(took)
	s.server.idle = append(s.server.idle, s)
}

// beginShape is beginSearch for a search whose pieces are those of a shape.
func beginShape(q Queries, shape geom.Shape, pose geom.Pose) (*search, error) {
	s, err := beginSearch(q)
	if err != nil {
		return nil, err
	}
	pieces, err := s.cutter.Cut(shape, geom.Identity())
	if err != nil {
		s.end()
		return nil, badArgument("shape", shape, err.Error())
	}
	at := pose.Affine()
	for i := range pieces {
		s.pieces = append(s.pieces, collide.Place(&pieces[i], at))
	}
	return s, nil
}

// eachNear visits every admitted shape that a piece may meet as it slides by sweep. For a piece of
// terrain, visit returns the share of the sweep on which the rest of that terrain still matters.
func (s *search) eachNear(sweep geom.Vec2, filter *Filter, visit func(piece int, shape shapeView) float64) error {
	s.probes = s.probes[:0]
	for i := range s.pieces {
		s.probes = append(s.probes, filter.probe(&s.pieces[i], sweep))
	}
	s.admitTerrainBounds()
	if err := s.server.backend.Query(s.probes, &s.candidates); err != nil {
		return err
	}
	pending := s.pendingShapes()
	for i, probe := range s.probes {
		each := func(shape shapeView) float64 { return visit(i, shape) }
		for _, id := range s.candidates.Of(i) {
			if shape, current := s.pushedShape(id); current {
				s.admit(&shape, &probe, goOn, filter, each)
			}
		}
		if pending == nil {
			continue
		}
		for shape := range pending.near(probe) {
			s.cost.candidates++
			s.admit(&shape, &probe, goOn, filter, each)
		}
	}
	return nil
}

// pendingShapes returns those of the overlay, or nil if there are none to see.
func (s *search) pendingShapes() *shapeIndex {
	// The backend that stands for none finds nothing after a push, so nothing is found before one.
	if _, null := s.server.backend.Backend().(driver.Null); null || s.pending == nil || len(s.pending.shapes.shapes) == 0 {
		return nil
	}
	return &s.pending.shapes
}

// pushedShape returns one of the backend's shapes, and false if the overlay replaces it or it is for the solver alone.
func (s *search) pushedShape(id driver.ShapeID) (_ shapeView, current bool) {
	s.cost.candidates++
	shape := s.server.mirror.colliders.shapes.Peek(id)
	r := s.server.mirror.bodies.Peek(shape.Body)
	view := shapeView{geometry: &shape.Geometry, surface: surfaceOf(&shape.Shape), collider: shape.Collider, owner: r.entity, pose: r.Pose}
	view.terrain = shape.Role == contacts.TerrainBounds
	return view, shape.Role != contacts.TerrainOutline && (s.pending == nil || !s.pending.hides(shape.Collider))
}

// shapeView is one piece of a collider, as a query sees it.
type shapeView struct {
	geometry *driver.Geometry // in its body's space
	pose     geom.Pose        // of that body
	surface
	collider ecs.Entity
	owner    ecs.Entity // the entity with the Body, or the collider itself if there is none
	terrain  bool       // it is a terrain's bounds, and stands for all its parts
	part     bool       // it is a piece of one of those
}

// surface is what a query needs of a shape besides its outline.
type surface struct {
	sensor bool
	filter driver.Filter
	oneWay geom.Vec2
	speed  float64
}

func surfaceOf(shape *driver.Shape) surface {
	return surface{shape.Sensor, shape.Filter, shape.OneWay, shape.Material.SurfaceSpeed}
}

func (s *shapeView) hull() collide.Hull { return collide.Place(s.geometry, s.pose.Affine()) }
