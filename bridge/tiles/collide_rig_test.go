package tiles_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"math"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/chipmunk"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/tiles"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/scene"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// groundLegend names the tiles of groundSet, by id: rock, slopes, a one-way plank, water, ice, rubber, a
// belt, rock on another layer, and a picture that has no shape.
const groundLegend = `#/\-~ir>L.`

const otherLayer physics.Layers = 2

func groundSet(tb testing.TB) tiles.Tileset {
	full := geom.Box(16, 16)
	def := tiles.TilesetDef{Name: "ground", TileWidth: 16, TileHeight: 16, Tiles: map[int]tiles.TileDef{}}
	for id, c := range []tiles.Collider{
		{Collider: physics.Solid(full)},
		{Collider: physics.Solid(geom.Polygon(geom.V(-8, -8), geom.V(8, -8), geom.V(8, 8)))},
		{Collider: physics.Solid(geom.Polygon(geom.V(-8, -8), geom.V(8, -8), geom.V(-8, 8)))},
		{Collider: physics.Collider{Shape: geom.Box(16, 4), Friction: 0.6, OneWay: true}, Position: geom.V(0, 6)},
		{Collider: physics.Sensor(full)},
		{Collider: physics.Collider{Shape: full}},
		{Collider: physics.Collider{Shape: full, Restitution: 0.8}},
		{Collider: physics.Collider{Shape: full, Friction: 1, SurfaceSpeed: 2}},
		{Collider: physics.Collider{Shape: full, Layers: otherLayer}},
	} {
		def.Tiles[id] = tiles.TileDef{Colliders: []tiles.Collider{c}}
	}
	return newTileset(tb, def)
}

func groundTile(symbol rune) tiles.Tile {
	if id := strings.IndexRune(groundLegend, symbol); id >= 0 {
		return tiles.TileOf(0, id)
	}
	return tiles.Empty
}

type solver func() driver.Backend

func onBox2D() driver.Backend { return box2d.New() }

// solvers returns the engines of this build.
func solvers(tb testing.TB) []solver {
	backend, err := chipmunk.New()
	if errors.Is(err, chipmunk.ErrUnavailable) {
		return []solver{onBox2D}
	} else if err != nil || backend.Close() != nil {
		tb.Fatal("Chipmunk does not start: ", err)
	}
	return []solver{onBox2D, func() driver.Backend {
		backend, _ := chipmunk.New()
		return backend
	}}
}

func (create solver) name() string {
	backend := create()
	defer func() { _ = backend.Close() }()
	return backend.Info().Name
}

func onEachSolver(t *testing.T, test func(g *ground)) {
	t.Helper()
	for _, create := range solvers(t) {
		t.Run(create.name(), func(t *testing.T) { test(newGround(t, create)) })
	}
}

// ground is a world with a frame. An error that it reports and the test does not take fails the test.
type ground struct {
	*ecs.World
	t        testing.TB
	create   solver
	frame    *sync.Frame
	recorder *profile.Recorder
	queries  physics.Queries
	events   *ecs.Inbox[contact.Event]
	reported []error

	layer ecs.Entity // the last that was laid
	fixed func()     // if set, it runs before each step
}

func newGround(tb testing.TB, create solver) *ground {
	g := &ground{World: ecs.NewWorld(), t: tb, create: create, recorder: profile.NewRecorder()}
	g.SetErrorHandler(func(err error) { g.reported = append(g.reported, err) })
	var err error
	g.frame, err = sync.New(g.World, sync.Config{Physics: create(), Workers: 1, MaxSteps: math.MaxInt32, Profile: g.recorder})
	g.must(err)
	g.must(g.frame.Systems().Add(schedule.Serial("fixed", schedule.Fixed, func(*ecs.World, *schedule.Context) {
		if g.fixed != nil {
			g.fixed()
		}
	})))
	g.queries, g.events = physics.QueriesOf(g.World), ecs.NewInbox[contact.Event](g.World)
	tb.Cleanup(func() { g.must(errors.Join(append(g.reported, g.frame.Close())...)) })
	return g
}

func (g *ground) twin() *ground { return newGround(g.t, g.create) }

func (g *ground) must(err error) {
	if err != nil {
		g.t.Helper()
		g.t.Fatal(err)
	}
}

// lay spawns a layer of the legend's symbols, with cells of a metre from the origin.
func (g *ground) lay(rows ...string) ecs.Entity {
	layer := tiles.NewLayer(groundSet(g.t))
	for y, row := range rows {
		for x, symbol := range row {
			layer.Set(image.Pt(x, y), groundTile(symbol))
		}
	}
	g.layer = g.Spawn(layer)
	return g.layer
}

func (g *ground) edit() *tiles.Layer { return ecs.Write[tiles.Layer](g.World).Edit(g.layer) }

func (g *ground) set(x, y int, symbol rune) { g.edit().Set(image.Pt(x, y), groundTile(symbol)) }

func (g *ground) drop(shape geom.Shape, x, y float64, more ...any) ecs.Entity {
	return g.Spawn(append([]any{transform.At(x, y), physics.Dynamic(), physics.Solid(shape)}, more...)...)
}

// crate spawns a box that fits into a cell.
func (g *ground) crate(x, y float64, more ...any) ecs.Entity {
	return g.drop(geom.Box(0.8, 0.8), x, y, more...)
}

// crateHeight is that of a crate's middle over what it rests on.
const crateHeight = 0.415

func moving(x, y float64) physics.Velocity { return physics.Velocity{Linear: geom.V(x, y)} }

// steps runs one frame of so many steps.
func (g *ground) steps(count int) {
	g.t.Helper()
	g.must(g.frame.Simulate(time.Duration(count)*time.Second/60, nil))
}

func (g *ground) run(frames int) {
	g.t.Helper()
	for range frames {
		g.steps(1)
	}
}

func (g *ground) local(e ecs.Entity) *transform.Transform {
	return ecs.Write[transform.Transform](g.World).Edit(e)
}

func (g *ground) at(e ecs.Entity) geom.Vec2 {
	return ecs.Read[transform.World](g.World).MustGet(e).Origin
}

func (g *ground) velocity(e ecs.Entity) geom.Vec2 {
	return ecs.Read[physics.Velocity](g.World).MustGet(e).Linear
}

func (g *ground) asleep(e ecs.Entity) bool { return ecs.Read[physics.Body](g.World).MustGet(e).Asleep }

// sleep runs until some bodies must be asleep, and forgets the events so far.
func (g *ground) sleep(bodies ...ecs.Entity) {
	g.t.Helper()
	g.run(120)
	for _, e := range bodies {
		g.want("asleep", g.asleep(e), true)
	}
	g.heard()
}

func (g *ground) sent() int { return g.recorder.Last("physics.apply").Sent }

func (g *ground) shapesHeld() int {
	var held driver.Snapshot
	g.must(g.frame.Physics().Backend().Inspect(&held))
	return len(held.Shapes)
}

// heard returns the kinds of the events since the last call.
func (g *ground) heard() (kinds []contact.Kind) {
	for _, event := range g.events.Read() {
		kinds = append(kinds, event.Kind)
	}
	return kinds
}

func (g *ground) wantHeard(when string, kinds ...contact.Kind) {
	g.t.Helper()
	g.want("what was heard "+when, g.heard(), kinds)
}

func (g *ground) solidAt(point geom.Vec2) bool {
	g.t.Helper()
	found, err := g.queries.AtPoint(nil, point, physics.Filter{})
	g.must(err)
	return len(found) > 0
}

func (g *ground) ray(from, to geom.Vec2) physics.Hit {
	g.t.Helper()
	hit, _, err := g.queries.Ray(from, to, physics.Filter{})
	g.must(err)
	return hit
}

func groundRegistry() *scene.Registry {
	r := sync.NewRegistry()
	tiles.Register(r)
	return r
}

func (g *ground) saved() string {
	var file bytes.Buffer
	g.must(groundRegistry().Save(g.World, &file, "level.json"))
	return file.String()
}

// reloaded returns a twin into which the world has been saved and loaded.
func (g *ground) reloaded() *ground {
	twin := g.twin()
	_, err := groundRegistry().Load(twin.World, fstest.MapFS{"level.json": {Data: []byte(g.saved())}}, "level.json")
	g.must(err)
	twin.layer = firstWith[tiles.Layer](twin.World)
	return twin
}

func firstWith[T any](w *ecs.World) ecs.Entity {
	q := ecs.NewQuery(w)
	ecs.With[T](q)
	for e := range q.Entities() {
		return e
	}
	return ecs.Entity{}
}

// want compares two values as they print.
func (g *ground) want(what string, got, wanted any) {
	g.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(wanted) {
		g.t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}

func (g *ground) wantNear(what string, got, wanted, tolerance float64) {
	g.t.Helper()
	if !(math.Abs(got-wanted) <= tolerance) {
		g.t.Errorf("%s is %v, want %v within %v", what, got, wanted, tolerance)
	}
}

// wantResting requires a crate to lie on a floor at some height.
func (g *ground) wantResting(what string, crate ecs.Entity, floor float64) {
	g.t.Helper()
	g.wantNear("the height of "+what, g.at(crate).Y, floor+crateHeight, 0.006)
}

func (g *ground) wantReport(text string) {
	g.t.Helper()
	if len(g.reported) != 1 || !strings.Contains(g.reported[0].Error(), text) {
		g.t.Errorf("got the reports %q, want one with %q", g.reported, text)
	}
	g.reported = nil
}
