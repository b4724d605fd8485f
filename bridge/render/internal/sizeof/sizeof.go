// Package sizeof holds the sizes in bytes of the driver's records. The driver does
// not export them, since a record may gain fields.
package sizeof

import (
	"unsafe"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// The sizes of the records of the same names.
const (
	Instance = int(unsafe.Sizeof(driver.Instance{}))
	Point    = int(unsafe.Sizeof(driver.Point{}))
	Index    = int(unsafe.Sizeof(driver.Index(0)))
)
