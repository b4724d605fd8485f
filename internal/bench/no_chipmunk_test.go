//go:build !chipmunk || !cgo

package bench

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// newChipmunk returns nil, as this build has none.
func newChipmunk(*testing.B) driver.Backend { return nil }
