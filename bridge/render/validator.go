package render

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
)

// validator keeps from the backend what it could not draw, or would refuse a whole frame
// for. All that lasts one frame passes it. It reports each kind of fault once a backend.
type validator struct {
	*host
	reported faultSet
}

// faultSet is a set of faults: the capabilities that a backend lacked, and those below.
type faultSet uint64

const (
	malformedInstance faultSet = 1 << (32 + iota)
	tooManyInstances
	tooManyPoints
)

// isNew reports whether any of faults has yet to be reported, and marks them all as reported.
func (v *validator) isNew(faults faultSet) bool {
	fresh := faults&^v.reported != 0
	v.reported |= faults
	return fresh
}

func (v *validator) describe(e ecs.Entity) string {
	if e.IsZero() {
		return "something drawn for one frame"
	}
	return v.world.Describe(e) + ": what it draws"
}

// admit appends to a frame those instances that the backend can take.
func (v *validator) admit(frame *driver.Frame, style *DrawStyle, instances []driver.Instance) {
	var flags driver.Flags
	limit, start := v.info.Limits.Instances, len(frame.Instances)
	for i := range instances {
		in := &instances[i]
		if limit > 0 && len(frame.Instances) >= limit {
			if v.isNew(tooManyInstances) {
				v.report(fmt.Errorf("%s is left out, with all after it: the %s renderer takes at most %d shapes and glyphs in a frame, besides sprites",
					v.describe(style.Entity), v.info.Name, limit))
			}
			break
		}
		if wellFormed(in, len(frame.Points)) {
			frame.Instances, flags = append(frame.Instances, *in), flags|in.Flags
		} else {
			v.reportMalformed(style.Entity)
		}
	}
	if len(frame.Instances) > start && !v.supports(style, flags) {
		frame.Instances = frame.Instances[:start]
	}
}

func (v *validator) reportMalformed(e ecs.Entity) {
	if v.isNew(malformedInstance) {
		v.report(fmt.Errorf("%s is left out: its numbers must be finite, its kind and blend known, and its points this frame's", v.describe(e)))
	}
}

// supports reports whether the backend can draw instances with some flags in a style.
func (v *validator) supports(style *DrawStyle, flags driver.Flags) bool {
	if style.Blend > BlendMultiply {
		v.reportMalformed(style.Entity)
		return false
	}
	lacking := featuresOf(style, flags) &^ v.info.Capabilities
	if v.isNew(faultSet(lacking)) {
		v.report(fmt.Errorf("%s needs %v, which the %s renderer lacks: %w", v.describe(style.Entity), lacking, v.info.Name, errors.ErrUnsupported))
	}
	return lacking == 0
}

func featuresOf(style *DrawStyle, flags driver.Flags) (needed driver.Capability) {
	if style.Blend == BlendAdd || style.Blend == BlendMultiply {
		needed |= driver.CapBlend
	}
	if style.Texture != 0 || flags&driver.Textured != 0 {
		needed |= driver.CapTextures
	}
	if style.Ripple != (driver.Ripple{}) || flags&driver.Projected != 0 {
		needed |= driver.CapWater
	}
	return needed
}

func wellFormed(in *driver.Instance, points int) bool {
	l := &in.Local
	sum := (in.From.X + in.From.Y + in.From.Rotation) + (in.To.X + in.To.Y + in.To.Rotation) + (l.X.X + l.X.Y + l.Y.X + l.Y.Y) +
		(l.Origin.X + l.Origin.Y + in.Stroke + in.Corner) + (in.Min.X + in.Min.Y + in.Max.X + in.Max.Y)
	// A NaN or an infinity in any term survives the sum.
	return sum*0 == 0 && in.Kind <= driver.KindLine && (in.PointCount == 0 || uint64(in.FirstPoint)+uint64(in.PointCount) <= uint64(points))
}

// admitPoints says where an instance's points are to be appended. If they do not fit, it is left without a shape.
func (v *validator) admitPoints(frame *driver.Frame, in *driver.Instance) {
	in.FirstPoint = uint32(len(frame.Points))
	if limit := v.info.Limits.Points; limit > 0 && len(frame.Points)+int(in.PointCount) > limit {
		if in.Kind, in.PointCount = driver.KindNone, 0; v.isNew(tooManyPoints) {
			v.report(fmt.Errorf("some polygons and lines are left out: the %s renderer takes at most %d points in a frame, besides those of sprites", v.info.Name, limit))
		}
	}
}
