package render

import (
	"image/color"
	"math"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/internal/storage"
	"github.com/tandem2d/tandem/visibility"
)

// noRow stands for the row of an entity that the backend has no room for.
const noRow = math.MaxUint32

// table holds one object for each mirrored component. An object's row is at once
// its place in the backend's instance table and its id in the visibility index,
// so what a cull finds can be drawn without translation. The instances of [Retained] lists have rows too.
type table struct {
	instances storage.Flat[driver.Instance]
	objects   storage.Array[object]
	rows      storage.IDs
	dirty     rowSet // instances that the backend has yet to get
	points    pointPool
	users     textureUsers
	retained  retainedRows
	parallax  parallaxRows
	repeats   ecs.Reader[Repeat]
	rejected  map[uint32]string // the field for which a row was last reported

	demand     storage.Gauge // of live rows
	compacting bool
	shrunk     bool // since the last upload

	index   visibility.Index
	moved   [128]visibility.Object // for the index, which is faster in bulk
	waiting int                    // of moved

	spawnBounds geom.Rect // holds the places where objects first appeared, since the last time that all were replaced
	newBounds   geom.Rect // the same for this round of changes
	youngest    uint64    // the highest serial of any entity that has had a row
	survivors   int       // objects from before this round
}

// object is what the backend does not need to know of a row. It fills half a cache line,
// and is zero in a free row.
type object struct {
	entity  ecs.Entity
	order   int32
	layers  Layers
	texture driver.TextureID
	source  uint16
	blend   Blend
	state   state
}

type state uint8

const (
	undescribed state = 1 << iota // the component is new or invalid
	unplaced                      // the transform is new or invalid
	misplaced                     // and that has been reported
	shapeless                     // it has bounds only, and the backend does not hold it
	boundless                     // every viewer of its layers sees it
	parallaxed                    // it has a Parallax
	ySorted                       // it has a YSort
	patterned                     // it has a Repeat or a NineSlice

	leftOut = undescribed | unplaced
	endless = boundless | patterned // it is boundless only along the axes that its Repeat names
)

// ordinary reports whether a move needs only the row sent and its bounds set.
func (o *object) ordinary() bool { return o.state&^(ySorted|patterned) == 0 }

// appearance is the part of an object that comes from its component rather than its transform.
type appearance struct {
	geometry
	stroke   float32
	color    color.NRGBA
	region   driver.Region
	flags    driver.Flags
	blend    Blend
	state    state
	texture  driver.TextureID
	order    int32
	layers   Layers
	parallax *Parallax
}

// geometry is a shape in the backend's terms.
type geometry struct {
	min, max               driver.Point
	firstPoint, pointCount uint32
	kind                   driver.Kind
}

func (f *geometry) matches(in *driver.Instance) bool {
	return in.Kind == f.kind && in.Min == f.min && in.Max == f.max && in.FirstPoint == f.firstPoint && in.PointCount == f.pointCount
}

func newTable(w *ecs.World) *table {
	return &table{
		rejected: map[uint32]string{}, points: newPointPool(), parallax: parallaxRows{settings: map[uint32]Parallax{}},
		repeats: ecs.Read[Repeat](w), spawnBounds: nowhere(), newBounds: nowhere(),
	}
}

func (t *table) live() int { return t.rows.Len() }

// add returns a new row, which is left out until it is described and placed.
func (t *table) add(e ecs.Entity, source uint16) uint32 {
	t.youngest = max(t.youngest, e.Serial())
	row := t.rows.Take()
	*t.objects.Make(row) = object{entity: e, source: source, state: leftOut}
	if int(row) == t.instances.Len() {
		t.instances.SetLen(int(row) + 1)
		t.dirty.grow(int(row) + 1)
	}
	return row
}

func (t *table) remove(row uint32) {
	t.undescribe(row)
	delete(t.rejected, row)
	*t.objects.At(row) = object{}
	t.rows.Free(row)
	t.survivors--
}

// undescribe leaves a row out and lets go of its texture and points.
func (t *table) undescribe(row uint32) {
	t.leaveOut(row, undescribed)
	t.setTexture(row, 0)
	t.setParallax(row, nil)
	in := t.instances.At(row)
	t.points.release(in.FirstPoint, in.PointCount)
	in.Kind, in.FirstPoint, in.PointCount = driver.KindNone, 0, 0
}

// setTexture gives a row its texture, or none.
func (t *table) setTexture(row uint32, texture driver.TextureID) {
	o := t.objects.At(row)
	if o.texture != 0 {
		t.users.remove(o.texture, row)
	}
	if o.texture = texture; texture != 0 {
		t.users.add(texture, row)
	}
}

func (t *table) unindex(row uint32) {
	t.flush()
	t.index.Remove(row)
	if t.objects.At(row).state&parallaxed != 0 {
		t.parallax.remove(row)
	}
}

func (t *table) leaveOut(row uint32, reason state) {
	o := t.objects.At(row)
	if o.state&leftOut == 0 {
		t.unindex(row)
		t.dirty.remove(row)
	}
	o.state |= reason
}

// describe gives a row its appearance, and passes on only what that changes.
func (t *table) describe(row uint32, l *appearance) {
	o, in := t.objects.At(row), t.instances.At(row)
	o.order, o.blend = l.order, l.blend
	if o.texture != l.texture {
		t.setTexture(row, l.texture)
	}
	reshaped := !l.matches(in) || in.Stroke != l.stroke
	repainted := in.Color != l.color || in.Region != l.region || in.Flags != l.flags
	regrouped := o.layers != l.layers || (o.state^l.state)&boundless != 0 || l.state&endless == endless
	if (o.state|l.state)&parallaxed != 0 {
		if regrouped {
			t.unindex(row) // it may change indexes
		}
		regrouped = t.setParallax(row, l.parallax) || regrouped
	}
	joins := o.state&undescribed != 0
	o.state = o.state&(unplaced|misplaced) | l.state
	if !reshaped && !repainted && !regrouped && !joins {
		return
	}

	if in.FirstPoint != l.firstPoint || in.PointCount != l.pointCount {
		t.points.retain(l.firstPoint, l.pointCount)
		t.points.release(in.FirstPoint, in.PointCount)
	}
	in.Kind, in.Min, in.Max, in.FirstPoint, in.PointCount = l.kind, l.min, l.max, l.firstPoint, l.pointCount
	in.Stroke, in.Color, in.Region, in.Flags = l.stroke, l.color, l.region, l.flags
	o.layers = l.layers
	if joins {
		delete(t.rejected, row)
	}

	if o.state&leftOut != 0 {
		return
	}
	if reshaped || repainted || joins {
		t.markDirty(row)
	}
	if reshaped || regrouped || joins {
		t.updateBounds(row, joins)
	}
}

// place gives a row its placement, and passes it on if it is a new one.
func (t *table) place(row uint32, from, to driver.Pose, local driver.Affine) {
	o, in := t.objects.At(row), t.instances.At(row)
	if in.To == to && in.From == from && in.Local == local && o.state&unplaced == 0 {
		return
	}
	if in.From, in.To, in.Local = from, to, local; o.ordinary() { // the common case looks the row up once
		t.dirty.add(row)
		t.setBounds(row, o.layers, sweptBounds(in))
	} else {
		t.placementChanged(row)
	}
}

// placementChanged passes on the placement that a row was just given.
func (t *table) placementChanged(row uint32) {
	o := t.objects.At(row)
	joins := o.state&unplaced != 0
	if o.state &^= unplaced | misplaced; o.state&leftOut == 0 {
		t.markDirty(row)
		t.updateBounds(row, joins)
	}
}

func (t *table) markDirty(row uint32) {
	if t.objects.At(row).state&shapeless == 0 {
		t.dirty.add(row)
	}
}

func (t *table) updateBounds(row uint32, joins bool) {
	o, in := t.objects.At(row), *t.instances.At(row)
	if o.state&endless == endless {
		t.repeats.Peek(o.entity).extend(&in)
	}
	switch bounds := sweptBounds(&in); {
	case o.state&endless == boundless:
		t.setBounds(row, o.layers, everywhere())
	case o.state&parallaxed != 0:
		t.parallax.set(visibility.Object{ID: row, Layers: o.layers, Bounds: bounds})
	default:
		if t.setBounds(row, o.layers, bounds); joins && o.state&boundless == 0 {
			t.newBounds = t.newBounds.Union(bounds)
		}
	}
}

func (t *table) setBounds(row uint32, layers Layers, bounds geom.Rect) {
	next := &t.moved[t.waiting]
	next.ID, next.Layers, next.Bounds.Min, next.Bounds.Max = row, layers, bounds.Min, bounds.Max
	if t.waiting++; t.waiting == len(t.moved) {
		t.flush()
	}
}

func (t *table) flush() {
	t.index.Set(t.moved[:t.waiting]...)
	t.waiting = 0
}

// endUpdate ends a round of changes.
func (t *table) endUpdate() {
	t.flush()
	t.instances.Reserve(0)
	t.points.points.Reserve(0)
	if t.survivors == 0 {
		t.spawnBounds = nowhere()
	}
	t.spawnBounds, t.newBounds, t.survivors = t.spawnBounds.Union(t.newBounds), nowhere(), t.live()-t.retained.count
}

// fillBatch puts in batch what the backend has yet to get.
func (t *table) fillBatch(batch *driver.Batch, can driver.Capability) {
	t.retained.changed = false
	batch.Shrink = t.shrunk && can.Has(driver.CapShrink)
	batch.DirtyInstances, batch.DirtyPoints = t.dirty.appendRanges(batch.DirtyInstances[:0]), t.points.dirty.appendRanges(batch.DirtyPoints[:0])
	batch.Instances, batch.Points = publish(&t.instances, batch.DirtyInstances), publish(&t.points.points, batch.DirtyPoints)
}

// publish returns a whole table, with the dirty rows up to date.
func publish[Row any](table *storage.Flat[Row], dirty []driver.Range) []Row {
	for _, r := range dirty {
		table.Publish(int(r.First), int(r.Count))
	}
	return table.Rows()
}

// markUploaded records that the backend is up to date.
func (t *table) markUploaded() {
	t.shrunk = false
	t.dirty.clear()
	t.points.dirty.clear()
}
