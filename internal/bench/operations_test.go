package bench

import (
	"cmp"
	"errors"
	"image"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/box2d"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

const (
	smallWorld, largeWorld = 1000, 25_000
	perFrame               = 16  // entities that an operation is done to
	rounds                 = 224 // of all the operations, which replace a seventh of the large world
	firstRounds            = 4   // which are not counted: buffers grow, and indexes are built on first use
	repeats                = 3   // of the whole run; a frame counts by its best, which leaves out the machine's noise
	columns, spacing       = 100, 4
)

// subject is a kind of entity, and a world that is full of them.
type subject struct {
	name string
	kind reflect.Type // of the component that is edited, switched and removed
	with []any
	edit func(*yard, ecs.Entity)
	// query may be nil, and finish too, which completes a new entity.
	query, finish func(*yard, ecs.Entity)
	// among, for a kind whose every entity is work in every frame, fills the world in its place.
	among *subject
	// setUp adds what the whole world shares. It may be nil.
	setUp func(*yard)
}

func of[T any](name string, component T, edit func(*T), with ...any) subject {
	return subject{name: name, kind: reflect.TypeFor[T](), with: append(with, component), edit: func(y *yard, e ecs.Entity) {
		edit(ecs.Write[T](y.World).Edit(e))
	}}
}

func (s subject) asked(query func(*yard, ecs.Entity)) subject     { s.query = query; return s }
func (s subject) finished(finish func(*yard, ecs.Entity)) subject { s.finish = finish; return s }
func (s subject) in(setUp func(*yard)) subject                    { s.setUp = setUp; return s }
func (s subject) amid(crowd subject) subject                      { s.among = &crowd; return s }

func physicsSubjects() []subject {
	box, sleeper := physics.Solid(geom.Box(1, 1)), physics.Body{Type: physics.DynamicBody, Asleep: true}
	resize, damp := func(c *physics.Collider) { c.Shape = geom.Box(1.2, 1) }, func(b *physics.Body) { b.LinearDamping = 1 }
	sensor := physics.Collider{Shape: geom.Circle(1), Sensor: true}
	tile, asleep := of("collider", box, resize), of("sleeping body", sleeper, damp, box)
	tie := func(y *yard, e ecs.Entity) {
		joint := ecs.Write[physics.Joint](y.World).Edit(e)
		joint.A, joint.B = y.ground, e
	}
	hinged := of("joint to one body", physics.Joint{}, func(j *physics.Joint) { j.BreakForce = 1e6 }, sleeper, box).
		finished(tie).in(func(y *yard) { y.ground = y.Spawn(physics.Static()) })
	all := []subject{
		tile,
		of("collider of one body", box, resize).in(func(y *yard) { y.home, y.away = y.Spawn(physics.Static()), y.Spawn(physics.Static()) }),
		of("collider in one sensor", box, resize).in(func(y *yard) { y.Spawn(physics.Collider{Shape: geom.Box(4000, 4000), Sensor: true}) }),
		of("static body", physics.Static(), damp, box),
		of("kinematic body", physics.Kinematic(), damp, box),
		asleep,
		of("sleeper on one ground", physics.Dynamic(), damp, box).in((*yard).layFloors),
		of("awake body", physics.Dynamic(), damp, box, physics.Velocity{Angular: 1}).amid(asleep),
		of("velocity", physics.Velocity{}, func(v *physics.Velocity) { v.Angular = 1 }, sleeper, box),
		of("gravity scale", physics.GravityScale{Factor: 2}, func(g *physics.GravityScale) { g.Factor = 3 }, sleeper, box),
		of("constant force", physics.ConstantForce{Torque: 0.1}, func(f *physics.ConstantForce) { f.Torque = 0.2 }, physics.Dynamic(), box).amid(asleep),
		of("sensor", sensor, resize),
		of("sensor on a floor", sensor, resize).in((*yard).layFloors),
		hinged,
		of("collider of a ground with joints", box, resize).amid(hinged).in(func(y *yard) { hinged.setUp(y); y.home = y.ground }),
	}
	for i := range all {
		all[i].query = (*yard).probe
	}
	hero := physics.Mover{Shape: geom.Capsule(0.6, 1)}
	return append(all, of("mover", hero, func(m *physics.Mover) { m.Velocity.X = 4 }, physics.Kinematic(), physics.Solid(hero.Shape)).
		in((*yard).layFloors).asked((*yard).walk))
}

type idler struct{ script.Base }

func (*idler) Update(float64) {}

func otherSubjects() []subject {
	tint, turn := func(s *render.Sprite) { s.Color = render.Hex(0xff0000) }, func(t *transform.Transform) { t.Rotation = 1 }
	sprite := of("sprite", render.Sprite{}, tint).asked((*yard).look)
	flip := func(s *script.Scripts) { *s = script.Scripts{{Class: "Idler", Disabled: !(*s)[0].Disabled}} }
	stopped := of("disabled script", script.Scripts{{Class: "Idler", Disabled: true}}, flip).
		asked(func(y *yard, e ecs.Entity) { script.Find[*idler](y.World, e) })
	resolve := func(y *yard, e ecs.Entity) { transform.Resolve(y.World, e) }
	return []subject{
		of("transform", transform.At(0, 0), turn).asked(resolve),
		of("child of one parent", transform.At(0, 0), turn).asked(resolve).in(func(y *yard) { y.home = y.Spawn(transform.At(0, 0)) }),
		of("name", ecs.Name(""), func(n *ecs.Name) { *n += "!" }).
			finished(func(y *yard, e ecs.Entity) { *ecs.Write[ecs.Name](y.World).Edit(e) = ecs.Name(strconv.Itoa(e.Index())) }).
			asked(func(y *yard, e ecs.Entity) { y.Find(y.Name(e)) }),
		of("tag", transform.At(0, 0), turn).
			finished(func(y *yard, e ecs.Entity) { y.AddTag(e, "common"); y.AddTag(e, strconv.Itoa(e.Index())) }).
			asked(func(y *yard, e ecs.Entity) { y.FindTagged(y.Tags(e)[1]) }),
		stopped,
		of("running script", script.Use("Idler"), flip).amid(stopped),
		sprite,
		of("polygon sprite", render.Sprite{}, func(s *render.Sprite) { s.Shape = geom.Circle(1) }).finished(func(y *yard, e ecs.Entity) {
			ecs.Write[render.Sprite](y.World).Edit(e).Shape = geom.Polygon(geom.V(0, 0), geom.V(1, 0), geom.V(0, 1+float64(e.Index())/1e6))
		}),
		of("textured sprite", render.Sprite{Texture: "a"}, func(s *render.Sprite) { s.Texture = "b" }).in(func(y *yard) {
			must(y.b, render.TexturesOf(y.World).Set("a", image.NewRGBA(image.Rect(0, 0, 4, 4))))
			must(y.b, render.TexturesOf(y.World).Set("b", image.NewRGBA(image.Rect(0, 0, 8, 4))))
		}),
		of("shadow caster", render.Sprite{}, tint).in(func(y *yard) { y.Spawn(render.Light{}) }),
		of("no casting", render.NoCasting{}, func(*render.NoCasting) {}, render.Sprite{}).in(func(y *yard) { y.Spawn(render.Light{}) }),
		of("text", render.Text{Content: "10"}, func(t *render.Text) { t.Content = "11" }).asked((*yard).look),
		of("light", render.Light{Radius: 1}, func(l *render.Light) { l.Intensity = 2 }),
		of("water", render.Water{Shape: geom.Box(2, 1)}, func(w *render.Water) { w.Amplitude = 0.1 }),
		of("viewer", render.Viewer{Shape: geom.Circle(3)}, func(v *render.Viewer) { v.Offset.X = 1 }, render.Sprite{}).asked(func(y *yard, e ecs.Entity) {
			y.seen = render.SightOf(y.World).SeenBy(y.seen[:0], e)
		}),
		of("camera", render.Camera{Height: 2}, func(c *render.Camera) { c.Zoom = 2 }).amid(sprite),
		of("ambient", render.Ambient{}, func(a *render.Ambient) { a.Color = render.Hex(0x404040) }).amid(sprite),
		of("post effect", render.PostEffect{Source: "vec4 effect(vec2 uv) { return source(uv); }"}, func(p *render.PostEffect) { p.Order = 1 }).amid(sprite),
	}
}

// operation is done to some entities, and timed with the frame that follows. Each round goes through them all.
type operation struct {
	name string
	do   func(y *yard, slot int, e ecs.Entity)
}

func operations() []operation {
	move := func(y *yard, e ecs.Entity) { ecs.Write[transform.Transform](y.World).Edit(e).Position.X += 0.3 }
	query := func(y *yard, e ecs.Entity) {
		if y.subject.query != nil {
			y.subject.query(y, e)
		}
	}
	return []operation{
		{"idle", func(*yard, int, ecs.Entity) {}},
		{"query", func(y *yard, _ int, e ecs.Entity) { query(y, e) }},
		{"edit", func(y *yard, _ int, e ecs.Entity) { y.subject.edit(y, e) }},
		{"move", func(y *yard, _ int, e ecs.Entity) { move(y, e) }},
		{"move and query", func(y *yard, _ int, e ecs.Entity) { move(y, e); query(y, e) }},
		{"toggle", func(y *yard, _ int, e ecs.Entity) { y.kind.SetEnabled(e, false) }},
		{"toggle", func(y *yard, _ int, e ecs.Entity) { y.kind.SetEnabled(e, true) }},
		{"deactivate", func(y *yard, _ int, e ecs.Entity) { y.SetActive(e, false) }},
		{"deactivate", func(y *yard, _ int, e ecs.Entity) { y.SetActive(e, true) }},
		{"reparent", func(y *yard, _ int, e ecs.Entity) { must(y.b, y.SetParent(e, y.away)) }},
		{"reparent", func(y *yard, _ int, e ecs.Entity) { must(y.b, y.SetParent(e, y.home)) }},
		{"remove", func(y *yard, _ int, e ecs.Entity) { y.removed = append(y.removed, y.kind.Get(e)); y.kind.Remove(e) }},
		{"add", func(y *yard, _ int, e ecs.Entity) { y.kind.Set(e, y.removed[0]); y.removed = y.removed[1:] }},
		{"destroy", func(y *yard, _ int, e ecs.Entity) { y.Destroy(e) }},
		{"spawn", func(y *yard, slot int, _ ecs.Entity) { y.entities[slot] = y.spawn(&y.subject, y.cellOf(slot)) }},
	}
}

// yard is a grid of one subject's entities, of which a camera sees a corner.
type yard struct {
	*ecs.World
	b       *testing.B
	frame   *sync.Frame
	subject subject
	kind    *ecs.Type
	size    int

	entities           []ecs.Entity // those that are operated on: as many in either world, and from all over it
	home, away, ground ecs.Entity   // their parent, the one that they are lent to, and what joints hold on to
	removed            []any
	found              []physics.Found
	seen               []ecs.Entity
}

func newYard(b *testing.B, s subject, size int, backend driver.Backend) *yard {
	y := &yard{World: ecs.NewWorld(), b: b, subject: s, size: size}
	y.SetErrorHandler(func(err error) { b.Fatal(err) })
	var err error
	y.frame, err = sync.New(y.World, sync.Config{Physics: backend, Workers: 1})
	must(b, err)
	must(b, script.Register(y.World, script.NewClass[idler]("Idler", nil)))
	physics.SettingsOf(y.World).Gravity = geom.Vec2{}
	y.Spawn(render.Camera{})
	y.kind, y.away = y.Type(s.kind), y.Spawn(transform.At(0, 0))
	if s.setUp != nil {
		s.setUp(y)
	}
	crowd := cmp.Or(s.among, &s)
	for i := range size {
		if e := y.spawn(crowd, cell(i)); s.among == nil && i%(size/smallWorld) == 0 {
			y.entities = append(y.entities, e)
		}
	}
	for len(y.entities) < perFrame {
		y.entities = append(y.entities, y.spawn(&s, y.cellOf(len(y.entities))))
	}
	for range warmUp {
		y.tick()
	}
	return y
}

func cell(i int) geom.Vec2 { return geom.V(float64(i%columns), float64(i/columns)).Mul(spacing) }

func (y *yard) cellOf(slot int) geom.Vec2 {
	if y.subject.among != nil { // between those of the crowd
		return cell(5*columns + 5*slot).Add(geom.V(spacing/2, spacing/2))
	}
	return cell(slot * y.size / smallWorld)
}

func (y *yard) spawn(s *subject, at geom.Vec2) ecs.Entity {
	e := y.Spawn(append(slices.Clip(s.with), transform.Position(at))...)
	must(y.b, y.SetParent(e, y.home))
	if s.finish != nil {
		s.finish(y, e)
	}
	return e
}

// layFloors gives one static body a long collider under each row, and turns gravity on.
func (y *yard) layFloors() {
	y.ground, physics.SettingsOf(y.World).Gravity = y.Spawn(physics.Static()), geom.V(0, -10)
	for first := 0; first < y.size; first += columns {
		floor := y.Spawn(transform.At(columns*spacing/2, cell(first).Y-1.015), physics.Solid(geom.Box((columns+2)*spacing, 1)))
		must(y.b, y.SetParent(floor, y.ground))
	}
}

func (y *yard) placeOf(e ecs.Entity) geom.Vec2 {
	return ecs.Read[transform.Transform](y.World).MustGet(e).Position
}

// probe casts a ray that would cross the whole world, and looks into a small box.
func (y *yard) probe(e ecs.Entity) {
	queries, at := physics.QueriesOf(y.World), y.placeOf(e)
	_, _, err := queries.Ray(at.Sub(geom.V(0, 2)), at.Add(geom.V(0, 2000)), physics.Filter{Sensors: physics.WithSensors})
	must(y.b, err)
	y.found, err = queries.InRect(y.found[:0], geom.RectAround(at, geom.V(2, 2)), physics.Filter{})
	must(y.b, err)
}

func (y *yard) walk(e ecs.Entity) {
	mover := ecs.Write[physics.Mover](y.World).Edit(e)
	mover.Velocity = geom.V(2, -1)
	to, err := physics.QueriesOf(y.World).Move(mover, e, y.placeOf(e), 1.0/60)
	must(y.b, err)
	ecs.Write[transform.Transform](y.World).Edit(e).Position = to
}

func (y *yard) look(e ecs.Entity) { y.seen = render.SightOf(y.World).ViewersOf(y.seen[:0], e) }

func (y *yard) tick() {
	y.frame.SingleStep()
	must(y.b, y.frame.Tick(0, nil, image.Pt(1280, 720)))
}

// round does each operation once, and keeps its best time.
func (y *yard) round(number int, all []operation, times []time.Duration) {
	const stride = 7919 // a prime
	for i, op := range all {
		times[i] = min(times[i], meanOf(1, func() {
			for k := range perFrame {
				slot := (number*perFrame + k) * stride % len(y.entities)
				op.do(y, slot, y.entities[slot])
			}
			y.tick()
		})())
	}
}

// frameTimes returns, for the small world and the large, the times of each operation's frames.
func frameTimes(b *testing.B, s subject, backend func(*testing.B) driver.Backend) (byName [2]map[string][]float64) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // the collector's work follows the heap, and is not what is measured
	all := operations()
	never := slices.Repeat([]time.Duration{time.Hour}, rounds*len(all))
	best := [2][]time.Duration{slices.Clone(never), slices.Clone(never)}
	for range repeats {
		yards := [2]*yard{newYard(b, s, smallWorld, backend(b)), newYard(b, s, largeWorld, backend(b))}
		for _, y := range yards {
			for number := range firstRounds {
				y.round(number, all, slices.Clone(never))
			}
		}
		const turn = 32 // rounds; the caches are warm for most of them
		for first := 0; first < rounds; first += turn {
			for size, y := range yards {
				for number := first; number < first+turn; number++ {
					y.round(number, all, best[size][number*len(all):])
				}
			}
		}
		must(b, errors.Join(yards[0].frame.Close(), yards[1].frame.Close()))
		runtime.GC()
	}
	for size, times := range best {
		byName[size] = map[string][]float64{}
		for i, took := range times {
			name := all[i%len(all)].name
			byName[size][name] = append(byName[size][name], float64(took))
		}
	}
	return byName
}

func benchmarkOperations(b *testing.B, subjects []subject, backend func(*testing.B) driver.Backend) {
	for _, s := range subjects {
		b.Run(s.name, func(b *testing.B) {
			times := frameTimes(b, s, backend)
			for _, op := range slices.CompactFunc(operations(), func(x, y operation) bool { return x.name == y.name }) {
				if strings.HasSuffix(op.name, "query") && s.query == nil {
					continue
				}
				b.Run(op.name, func(b *testing.B) {
					small, large := times[0][op.name], times[1][op.name]
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(median(large), "median-ns")
					b.ReportMetric(median(large)/median(small), "median-x")
					b.ReportMetric(slices.Max(large), "worst-ns")
					b.ReportMetric(slices.Max(large)/slices.Max(small), "worst-x")
				})
			}
		})
	}
}

// BenchmarkOperations gives the frames of the large world, and their ratios to those of the small one.
func BenchmarkOperations(b *testing.B) {
	b.Run("no physics", func(b *testing.B) {
		benchmarkOperations(b, otherSubjects(), func(*testing.B) driver.Backend { return nil })
	})
	b.Run("box2d", func(b *testing.B) {
		benchmarkOperations(b, physicsSubjects(), func(*testing.B) driver.Backend { return box2d.New() })
	})
	if newChipmunk(b) != nil {
		b.Run("chipmunk", func(b *testing.B) { benchmarkOperations(b, physicsSubjects(), newChipmunk) })
	}
}
