//go:build chipmunk && cgo

package chipmunk

// #include "shim.h"
import "C"

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

func (b *backend) SetHistory(depth int) {
	b.depth = depth
	if b.world != nil {
		C.tc_drop_history(b.world)
	}
}

// SaveState copies nothing itself. It reports what the calls since the last save have copied,
// and counts the tree's nodes and the lists' links among the records.
func (b *backend) SaveState() (driver.Copied, error) {
	switch {
	case b.unusable != nil:
		return driver.Copied{}, b.unusable
	case b.depth <= 0:
		return driver.Copied{}, errors.New("chipmunk: there is no history to save to; call SetHistory first")
	case !bool(C.tc_save(b.world, C.size_t(b.depth))):
		return driver.Copied{}, b.failure("SaveState")
	}
	return b.copied(), nil
}

func (b *backend) RestoreState(back int) (driver.Copied, error) {
	if b.unusable != nil {
		return driver.Copied{}, b.unusable
	}
	if saved := int(b.output.saved); back < 0 || back >= saved {
		return driver.Copied{}, fmt.Errorf("chipmunk: cannot go %d states before the newest; %d are kept", back, saved)
	}
	C.tc_restore(b.world, C.size_t(back))
	return b.copied(), nil
}

func (b *backend) copied() driver.Copied {
	return driver.Copied{Records: int(b.output.copied.records), Bytes: int(b.output.copied.bytes)}
}
