package render

import (
	"errors"
	"fmt"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
)

// guard keeps from the backend what it could not draw, or would refuse a whole frame
// for. All that lasts one frame passes it. It reports each kind of fault once a backend.
type guard struct {
	*host
	reported offence
}

// offence is a set of faults: the capabilities that a backend lacked, and those below.
type offence uint64

const (
	malformedInstance offence = 1 << (32 + iota)
	tooManyInstances
	tooManyPoints
)

// first reports whether o is news.
func (g *guard) first(o offence) bool {
	news := o&^g.reported != 0
	g.reported |= o
	return news
}

func (g *guard) culprit(e ecs.Entity) string {
	if e.IsZero() {
		return "something drawn for one frame"
	}
	return g.world.Describe(e) + ": what it draws"
}

// admit appends to a frame those instances that the backend can take.
func (g *guard) admit(frame *driver.Frame, style *DrawStyle, instances []driver.Instance) {
	var flags driver.Flags
	limit, start := g.info.Limits.Instances, len(frame.Instances)
	for i := range instances {
		in := &instances[i]
		if limit > 0 && len(frame.Instances) >= limit {
			if g.first(tooManyInstances) {
				g.report(fmt.Errorf("%s is left out, with all after it: the %s renderer takes at most %d shapes and glyphs in a frame, besides sprites",
					g.culprit(style.Entity), g.info.Name, limit))
			}
			break
		}
		if wellFormed(in, len(frame.Points)) && style.Blend <= BlendMultiply {
			frame.Instances, flags = append(frame.Instances, *in), flags|in.Flags
		} else if g.first(malformedInstance) {
			g.report(fmt.Errorf("%s is left out: its numbers must be finite, its kind and blend known, and its points this frame's", g.culprit(style.Entity)))
		}
	}
	if lacking := featuresOf(style, flags) &^ g.info.Capabilities; lacking != 0 {
		if frame.Instances = frame.Instances[:start]; g.first(offence(lacking)) {
			g.report(fmt.Errorf("%s needs %v, which the %s renderer lacks: %w", g.culprit(style.Entity), lacking, g.info.Name, errors.ErrUnsupported))
		}
	}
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
func (g *guard) admitPoints(frame *driver.Frame, in *driver.Instance) {
	in.FirstPoint = uint32(len(frame.Points))
	if limit := g.info.Limits.Points; limit > 0 && len(frame.Points)+int(in.PointCount) > limit {
		if in.Kind, in.PointCount = driver.KindNone, 0; g.first(tooManyPoints) {
			g.report(fmt.Errorf("some polygons and lines are left out: the %s renderer takes at most %d points in a frame, besides those of sprites", g.info.Name, limit))
		}
	}
}
