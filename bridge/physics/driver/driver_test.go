package driver_test

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func TestMassMatchesClosedForms(t *testing.T) {
	left := driver.BoxGeometry(geom.Rect{Min: geom.V(0, 0), Max: geom.V(1, 2)})
	right := driver.BoxGeometry(geom.Rect{Min: geom.V(1, 0), Max: geom.V(4, 2)})
	mass := func(g driver.Geometry) driver.Mass { return g.Mass(2) }
	for name, c := range map[string]struct{ got, want driver.Mass }{
		"box":       {mass(left), driver.Mass{Total: 4, Center: geom.V(0.5, 1), Inertia: 4 * 5.0 / 12}},
		"two boxes": {driver.Mass{}.Add(mass(left)).Add(mass(right)).Add(driver.Mass{}), driver.Mass{Total: 16, Center: geom.V(2, 1), Inertia: 16 * 20.0 / 12}},
		"circle":    {mass(driver.CircleGeometry(geom.V(3, 0), 2)), driver.Mass{Total: 8 * math.Pi, Center: geom.V(3, 0), Inertia: 16 * math.Pi}},
		"triangle":  {mass(driver.PolygonGeometry(geom.V(0, 0), geom.V(3, 0), geom.V(0, 3))), driver.Mass{Total: 9, Center: geom.V(1, 1), Inertia: 9}},
		"trapezium": {mass(driver.PolygonGeometry(geom.V(0, 0), geom.V(4, 0), geom.V(1, 3), geom.V(0, 3))), driver.Mass{Total: 15, Center: geom.V(1.4, 1.2), Inertia: 23}},
		"capsule":   {mass(driver.CapsuleGeometry(geom.V(0, 0), geom.V(2, 0), 1)), driver.Mass{Total: 8 + 2*math.Pi, Center: geom.V(1, 0), Inertia: 3*math.Pi + 32.0/3}},
		"segment":   {mass(driver.SegmentGeometry(geom.V(0, 0), geom.V(2, 0))), driver.Mass{}},
	} {
		if off := math.Abs(c.got.Total-c.want.Total) + c.got.Center.Sub(c.want.Center).Len() + math.Abs(c.got.Inertia-c.want.Inertia); !(off < 1e-12) {
			t.Errorf("%s: got %+v, want %+v", name, c.got, c.want)
		}
	}
}

func TestLinksKnowTheirNeighbours(t *testing.T) {
	a, b, c := geom.V(1, 0), geom.V(2, 0), geom.V(2, 1)
	link := func(before, from, to, after geom.Vec2) driver.Geometry {
		g := driver.SegmentGeometry(from, to)
		g.Before, g.HasBefore, g.After, g.HasAfter = before, before != geom.Vec2{}, after, after != geom.Vec2{}
		return g
	}
	for closed, links := range map[bool][]driver.Geometry{
		false: {link(geom.Vec2{}, a, b, c), link(a, b, c, geom.Vec2{})},
		true:  {link(c, a, b, c), link(a, b, c, a), link(b, c, a, b)},
	} {
		for i, want := range links {
			if got := driver.LinkGeometry([]geom.Vec2{a, b, c}, i, closed); got != want {
				t.Errorf("link %d, closed %t: got %+v, want %+v", i, closed, got, want)
			}
		}
	}
}

func TestBoundsFollowThePose(t *testing.T) {
	g := driver.CapsuleGeometry(geom.V(0, 0), geom.V(2, 0), 1)
	got := g.Bounds(geom.Affine{X: geom.V(0, 1), Y: geom.V(-1, 0), Origin: geom.V(10, 0)})
	if want := (geom.Rect{Min: geom.V(9, -1), Max: geom.V(11, 3)}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRecordsNameTheCapabilitiesTheyNeed(t *testing.T) {
	belt := driver.Shape{Geometry: driver.Geometry{Kind: driver.KindSegment}, OneWay: geom.V(0, 1), Material: driver.Material{SurfaceSpeed: 1}}
	needs := map[string]driver.Capability{
		"none":              (&driver.Body{}).Needs() | (&driver.Shape{Geometry: driver.Geometry{Kind: driver.KindBox}}).Needs(),
		"rotation, bullets": (&driver.Body{Bullet: true, Pose: geom.Pose{Rotation: 1}}).Needs(),
		"segments, one-way platforms, surface speed": belt.Needs(),
		"prismatic joints, prismatic motors":         (&driver.Joint{Kind: driver.PrismaticJoint, Motor: driver.Motor{Enabled: true}}).Needs(),
		"sleep, Capability(0x8000000000000000)":      driver.CapSleep | 1<<63,
	}
	for kind := driver.RevoluteJoint; kind <= driver.MouseJoint; kind++ {
		needs[kind.String()+" joints"] = (&driver.Joint{Kind: kind}).Needs()
	}
	for want, got := range needs {
		if got.String() != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if named := strings.Count((driver.Null{}).Info().Capabilities.String(), ",") + 1; (driver.Null{}).Info().Capabilities != 1<<named-1 {
		t.Errorf("only %d capabilities have a name", named)
	}
}

// fill gives every slice of a struct one element, and returns how many there are.
func fill(record reflect.Value) (count int) {
	for _, field := range record.Fields() {
		if field.Kind() == reflect.Slice {
			field.Set(reflect.MakeSlice(field.Type(), 1, 1))
			count++
		}
	}
	return count
}

// By reflection, so that a field added later cannot be forgotten.
func TestResetAndLenCoverEverySlice(t *testing.T) {
	batch := &driver.Batch{SetWorld: true}
	if want := fill(reflect.ValueOf(batch).Elem()) + 1; batch.Len() != want {
		t.Errorf("Len is %d, want %d", batch.Len(), want)
	}
	for _, list := range []interface{ Reset() }{batch, &driver.Results{}, &driver.Snapshot{}} {
		record := reflect.ValueOf(list).Elem()
		fill(record)
		list.Reset()
		for about, field := range record.Fields() {
			if isSlice := field.Kind() == reflect.Slice; isSlice && (field.Len() != 0 || field.Cap() != 1) || !isSlice && !field.IsZero() {
				t.Errorf("%T.%s is not emptied with its memory kept", list, about.Name)
			}
		}
	}
}

func TestCandidatesAreSortedAndUniqueForEachProbe(t *testing.T) {
	var c driver.Candidates
	for _, added := range [][]driver.ShapeID{{3, 1, 3}, nil, {3, 3, 4}} {
		c.Add(added...)
		c.EndProbe()
	}
	for i, want := range [][]driver.ShapeID{{1, 3}, nil, {3, 4}} {
		if !slices.Equal(c.Of(i), want) {
			t.Errorf("probe %d has %v, want %v", i, c.Of(i), want)
		}
	}
}

func TestNullClearsWhatItIsHanded(t *testing.T) {
	var null driver.Null
	applied, stepped := driver.Results{Ended: make([]driver.Pair, 1)}, driver.Results{Bodies: make([]driver.BodyState, 1)}
	held := driver.Snapshot{Bodies: make([]driver.Body, 1)}
	var found driver.Candidates
	found.Add(1)
	for _, err := range []error{
		null.Apply(&driver.Batch{CreateBodies: []driver.Body{{ID: 1}}}, &applied), null.Step(1, &stepped),
		null.Query(make([]driver.Probe, 2), &found), null.Inspect(&held), null.Reset(), null.Close(),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if found.Len() != 2 || len(applied.Ended)+len(stepped.Bodies)+len(held.Bodies)+len(found.Of(0)) != 0 {
		t.Errorf("left %v, %v, %v and %v", applied, stepped, held, found)
	}
}

type rewinder struct {
	driver.Rewinder
	can driver.Capability
}

func (r rewinder) Info() driver.Info { return driver.Info{Capabilities: r.can} }

func TestRewindingTakesTheCapabilityAndTheMethods(t *testing.T) {
	both := rewinder{can: driver.CapRewind}
	if got, ok := driver.RewinderOf(both); !ok || got != both {
		t.Errorf("got %v, %t for a backend with both", got, ok)
	}
	for name, backend := range map[string]driver.Backend{
		"the methods alone": rewinder{}, "a wrapper": struct{ driver.Backend }{both}, "one built on Null": struct{ driver.Null }{},
	} {
		if _, ok := driver.RewinderOf(backend); ok {
			t.Errorf("%s passes for a Rewinder", name)
		}
	}
}
