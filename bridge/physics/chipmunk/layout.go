//go:build chipmunk && cgo

package chipmunk

// #include "shim.h"
import "C"

import (
	"unsafe"

	"github.com/tandem2d/tandem/bridge/physics/driver"
)

// Records cross into C as they are. If package driver changes one, an index here is
// no longer 0, and the build stops until shim.h has followed.
var (
	_ = [1]int{}[unsafe.Sizeof(driver.World{})-C.sizeof_tc_settings]
	_ = [1]int{}[unsafe.Sizeof(driver.Body{})-C.sizeof_tc_body]
	_ = [1]int{}[unsafe.Sizeof(driver.BodyEdit{})-C.sizeof_tc_body_edit]
	_ = [1]int{}[unsafe.Sizeof(driver.Shape{})-C.sizeof_tc_shape]
	_ = [1]int{}[unsafe.Sizeof(driver.ShapeEdit{})-C.sizeof_tc_shape_edit]
	_ = [1]int{}[unsafe.Sizeof(driver.Joint{})-C.sizeof_tc_joint]
	_ = [1]int{}[unsafe.Sizeof(driver.Target{})-C.sizeof_tc_target]
	_ = [1]int{}[unsafe.Sizeof(driver.Load{})-C.sizeof_tc_load]
	_ = [1]int{}[unsafe.Sizeof(driver.BodyState{})-C.sizeof_tc_body_state]
	_ = [1]int{}[unsafe.Sizeof(driver.Pair{})-C.sizeof_tc_pair]
	_ = [1]int{}[unsafe.Sizeof(driver.Contact{})-C.sizeof_tc_contact]
	_ = [1]int{}[unsafe.Sizeof(driver.JointState{})-C.sizeof_tc_joint_state]

	_ = [1]int{}[driver.DynamicBody-C.TC_DYNAMIC]
	_ = [1]int{}[driver.KindSegment-C.TC_SEGMENT]
	_ = [1]int{}[driver.MouseJoint-C.TC_MOUSE]
	_ = [1]int{}[driver.FieldAsleep-C.TC_BODY_ASLEEP]
	_ = [1]int{}[driver.FieldOneWay-C.TC_SHAPE_ONE_WAY]
)
