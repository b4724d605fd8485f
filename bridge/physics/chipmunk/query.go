//go:build chipmunk && cgo

package chipmunk

// #include "shim.h"
import "C"

import (
	"sync"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// buffers lends each of the queries that run at once its own room for answers.
type buffers struct {
	lock  sync.Mutex
	spare [][]driver.ShapeID
}

func (b *buffers) take() []driver.ShapeID {
	b.lock.Lock()
	defer b.lock.Unlock()
	last := len(b.spare) - 1
	if last < 0 {
		return make([]driver.ShapeID, 256)
	}
	ids := b.spare[last]
	b.spare = b.spare[:last]
	return ids
}

func (b *buffers) giveBack(ids []driver.ShapeID) {
	b.lock.Lock()
	defer b.lock.Unlock()
	b.spare = append(b.spare, ids)
}

func (b *backend) Query(probes []driver.Probe, out *driver.Candidates) error {
	out.Reset()
	if b.unusable != nil || len(probes) == 0 {
		return b.unusable
	}
	ids := b.buffers.take()
	count := b.query(probes, ids)
	if count > len(ids) {
		ids = make([]driver.ShapeID, 2*count)
		b.query(probes, ids)
	}
	for _, id := range ids[:count] {
		if id == 0 {
			out.EndProbe()
		} else {
			out.Add(id)
		}
	}
	b.buffers.giveBack(ids)
	return nil
}

func (b *backend) query(probes []driver.Probe, ids []driver.ShapeID) int {
	first := (*C.tc_probe)(unsafe.Pointer(&probes[0]))
	return int(C.tc_query(b.world, first, C.size_t(len(probes)), (*C.uint32_t)(&ids[0]), C.size_t(len(ids))))
}
