//go:build chipmunk && cgo

package chipmunk

/*
#cgo CFLAGS: -std=gnu11 -Wall
#cgo LDFLAGS: -lchipmunk -lm
#cgo darwin CFLAGS: -I/opt/homebrew/include -I/usr/local/include
#cgo darwin,arm64 LDFLAGS: -L/opt/homebrew/lib
#cgo darwin,amd64 LDFLAGS: -L/usr/local/lib
#include "shim.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

var errClosed = errors.New("chipmunk: the backend is closed")

type backend struct {
	options options
	depth   int // of the history
	world   *C.tc_world
	output  *C.tc_output
	// unusable is why every call fails until Reset, or nil.
	unusable error

	outgoing outgoing
}

// outgoing tells C where the lists of a batch lie, so that none is copied.
type outgoing struct {
	// lists is allocated apart, since cgo checks the whole object that it is in.
	lists    *[C.TC_LISTS]C.tc_span
	settings []driver.World
	pins     runtime.Pinner
}

func open(chosen options) (driver.Backend, error) {
	b := &backend{options: chosen, outgoing: outgoing{lists: new([C.TC_LISTS]C.tc_span)}}
	if err := b.Reset(); err != nil {
		return nil, err
	}
	return b, nil
}

func (b *backend) Info() driver.Info {
	return driver.Info{Name: "chipmunk", Capabilities: driver.CapRotation | driver.CapSleep | driver.CapRewind |
		driver.CapPolygons | driver.CapCapsules | driver.CapSegments | driver.CapOneWay | driver.CapSurfaceSpeed |
		driver.CapRevoluteJoints | driver.CapPrismaticJoints | driver.CapDistanceJoints | driver.CapRopeJoints |
		driver.CapWeldJoints | driver.CapWheelJoints | driver.CapMotorJoints | driver.CapMouseJoints | driver.CapPrismaticMotors}
}

func (b *backend) Reset() error {
	if errors.Is(b.unusable, errClosed) {
		return errClosed
	}
	b.free()
	if b.world = C.tc_new(C.int(b.options.iterations)); b.world == nil {
		b.unusable = errors.New("chipmunk: out of memory")
		return b.unusable
	}
	b.output, b.unusable = C.tc_output_of(b.world), nil
	return nil
}

func (b *backend) Close() error {
	b.free()
	b.unusable = errClosed
	return nil
}

func (b *backend) free() {
	if b.world != nil {
		C.tc_free(b.world)
		b.world, b.output = nil, nil
	}
}

func (b *backend) Apply(batch *driver.Batch, out *driver.Results) error {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	if err := checkBatch(batch); err != nil {
		return err
	}
	b.outgoing.pin(batch)
	defer b.outgoing.unpin()
	if !C.tc_apply(b.world, &b.outgoing.lists[0]) {
		return b.failure("Apply")
	}
	out.Ended = fetch(out.Ended, b.output.ended)
	return nil
}

func (o *outgoing) pin(batch *driver.Batch) {
	o.settings = o.settings[:0]
	if batch.SetWorld {
		o.settings = append(o.settings, batch.World)
	}
	*o.lists = [...]C.tc_span{
		C.TC_SETTINGS:       pin(&o.pins, o.settings),
		C.TC_DESTROY_JOINTS: pin(&o.pins, batch.DestroyJoints),
		C.TC_DESTROY_SHAPES: pin(&o.pins, batch.DestroyShapes),
		C.TC_DESTROY_BODIES: pin(&o.pins, batch.DestroyBodies),
		C.TC_CREATE_BODIES:  pin(&o.pins, batch.CreateBodies),
		C.TC_EDIT_BODIES:    pin(&o.pins, batch.EditBodies),
		C.TC_CREATE_SHAPES:  pin(&o.pins, batch.CreateShapes),
		C.TC_EDIT_SHAPES:    pin(&o.pins, batch.EditShapes),
		C.TC_CREATE_JOINTS:  pin(&o.pins, batch.CreateJoints),
		C.TC_EDIT_JOINTS:    pin(&o.pins, batch.EditJoints),
		C.TC_REACTIONS:      pin(&o.pins, batch.Reactions),
		C.TC_TARGETS:        pin(&o.pins, batch.Targets),
		C.TC_IMPULSES:       pin(&o.pins, batch.Impulses),
		C.TC_FORCES:         pin(&o.pins, batch.Forces),
	}
}

func (o *outgoing) unpin() {
	clear(o.lists[:])
	o.pins.Unpin()
}

func pin[T any](pins *runtime.Pinner, records []T) C.tc_span {
	if len(records) == 0 {
		return C.tc_span{}
	}
	pins.Pin(&records[0])
	return C.tc_span{items: unsafe.Pointer(&records[0]), count: C.size_t(len(records))}
}

func (b *backend) Step(dt float64, out *driver.Results) error {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	if !(dt >= leastStep && dt <= mostStep) {
		return fmt.Errorf("chipmunk: the time step is %g; it must be %g to %g", dt, leastStep, mostStep)
	}
	if !C.tc_step(b.world, C.double(dt)) {
		return b.failure("Step")
	}
	out.Bodies, out.Joints = fetch(out.Bodies, b.output.states), fetch(out.Joints, b.output.reactions)
	out.Began, out.Ended = fetch(out.Began, b.output.began), fetch(out.Ended, b.output.ended)
	return nil
}

func (b *backend) Inspect(out *driver.Snapshot) error {
	out.Reset()
	if b.unusable != nil {
		return b.unusable
	}
	if !C.tc_inspect(b.world) {
		return b.failure("Inspect")
	}
	out.World = *(*driver.World)(unsafe.Pointer(&b.output.settings))
	out.Bodies, out.Shapes = fetch(out.Bodies, b.output.bodies), fetch(out.Shapes, b.output.shapes)
	out.Joints, out.Contacts = fetch(out.Joints, b.output.joints), fetch(out.Contacts, b.output.contacts)
	slices.SortFunc(out.Contacts, func(x, y driver.Contact) int { return x.Compare(y.Pair) })
	return nil
}

// fetch appends the records of a list in C memory.
func fetch[T any](to []T, list C.tc_list) []T {
	return append(to, unsafe.Slice((*T)(list.items), list.count)...)
}

func (b *backend) failure(call string) error {
	b.unusable = fmt.Errorf("chipmunk: %s failed: %s", call, C.GoString(&b.output.failure[0]))
	return b.unusable
}
