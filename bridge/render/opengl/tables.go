//go:build cgo || js

package opengl

import (
	"math"
	"unsafe"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
	"github.com/tandem2d/tandem/internal/storage"
)

const (
	pointsPerGroup    = 16 // GROUP in the shaders
	texelsPerGroup    = int(unsafe.Sizeof(group{})) / texelBytes
	texelsPerInstance = sizeof.Instance / texelBytes
)

// group is an aligned run of the point table. It bounds the edges that start in it, so
// that a pixel of a long outline tests only the few edges near it.
type group struct {
	min, max driver.Point
	points   [pointsPerGroup]driver.Point
}

// tables is the retained instances and points, and those of the frame.
type tables struct {
	instances          table
	transientInstances stream
	// outlines is the groups of the retained points, and after them the frame's. With one
	// array for both, a pixel fetches half as much on a device that runs both sides of a branch.
	outlines        table
	transientGroups int // the room for the frame's
	transientDemand storage.Gauge

	instanceCount int
	// points is a copy of the retained ones. A group takes in points beside
	// the dirty ones, and the sender's table need not still hold those.
	points storage.Flat[driver.Point]
	// outlined is a copy of the retained instances that have points, for cutting up large ones.
	outlined storage.Array[driver.Instance]
	largest  float64 // area that one of them has had
	groups   []group // scratch
}

func newTables(d *device) tables {
	return tables{instances: newTable(d), outlines: newTable(d), transientInstances: stream{unit: unitTransientInstances}}
}

// update writes a batch's dirty ranges.
func (t *tables) update(batch *driver.Batch, via *scatter) {
	if batch.Shrink {
		t.outlined.Truncate(len(batch.Instances))
	}
	if batch.Shrink || len(batch.Instances) > t.instanceCount {
		t.instanceCount = len(batch.Instances)
	}
	if batch.Shrink || len(batch.Points) > t.points.Len() {
		t.points.SetLen(len(batch.Points))
	}
	t.resize()
	for _, r := range batch.DirtyInstances {
		rows := batch.Instances[r.First:][:r.Count]
		via.write(&t.instances, int(r.First)*texelsPerInstance, gl.Bytes(rows))
		t.keepOutlined(r.First, rows)
	}
	via.flush(&t.instances)
	for _, r := range batch.DirtyPoints {
		t.points.Write(int(r.First), batch.Points[r.First:][:r.Count])
	}
	for _, r := range batch.DirtyPoints {
		// A point also ends the last edge of the group before.
		first := max(int(r.First)-1, 0) / pointsPerGroup
		via.write(&t.outlines, first*texelsPerGroup, t.group(t.points.Rows(), first*pointsPerGroup, int(r.First+r.Count)))
	}
	via.flush(&t.outlines)
}

func (t *tables) keepOutlined(first uint32, rows []driver.Instance) {
	for i := range rows {
		if in, row := &rows[i], first+uint32(i); hasPoints(in) {
			if *t.outlined.Make(row) = *in; areaOf(in) > t.largest {
				t.largest = areaOf(in)
			}
		} else if kept := t.outlined.At(row); kept != nil {
			kept.Kind = driver.KindNone
		}
	}
}

// outlineOf returns an instance with its points, or no points if it has none to draw.
func (t *tables) outlineOf(index driver.Index, frame *driver.Frame) (in *driver.Instance, points []driver.Point) {
	if index&driver.Transient != 0 {
		in, points = &frame.Instances[index&^driver.Transient], frame.Points
	} else {
		in, points = t.outlined.At(index), t.points.Rows()
	}
	if in == nil || !hasPoints(in) || in.PointCount < 2 || uint64(in.FirstPoint)+uint64(in.PointCount) > uint64(len(points)) ||
		in.Min.X >= in.Max.X || in.Min.Y >= in.Max.Y {
		return nil, nil
	}
	return in, points[in.FirstPoint:][:in.PointCount]
}

func groupsOf(points int) int { return (points + pointsPerGroup - 1) / pointsPerGroup }

// resize fits the retained arrays to their tables, a step at a time.
func (t *tables) resize() {
	t.instances.resize(t.instanceCount * texelsPerInstance)
	t.outlines.resize((groupsOf(t.points.Len()) + t.transientGroups) * texelsPerGroup)
	t.points.Reserve(0)
}

// bind readies all tables for a frame.
func (t *tables) bind(d *device, frame *driver.Frame) {
	if t.transientDemand.Note(len(frame.Points)); t.transientDemand.Ebbed() {
		t.transientGroups = 0
	}
	t.transientGroups = max(t.transientGroups, groupsOf(len(frame.Points)))
	t.resize() // a still world uploads nothing
	t.instances.array.bindTo(unitInstances)
	t.outlines.array.writeRun(d, unitOutlines, groupsOf(t.points.Len())*texelsPerGroup, t.group(frame.Points, 0, len(frame.Points)))
	t.transientInstances.fill(d, gl.Bytes(frame.Instances))
}

// group returns the groups of some points, which are valid until its next call.
func (t *tables) group(points []driver.Point, from, to int) []byte {
	const far = math.MaxFloat32
	for t.groups = t.groups[:0]; from < to; from += pointsPerGroup {
		g := group{min: driver.Point{X: far, Y: far}, max: driver.Point{X: -far, Y: -far}}
		copy(g.points[:], points[from:])
		for _, p := range points[from:min(from+pointsPerGroup+1, len(points))] {
			// One shape's NaN must not hide the others in its group.
			if p.Vec2().Finite() {
				g.min = driver.Point{X: min(g.min.X, p.X), Y: min(g.min.Y, p.Y)}
				g.max = driver.Point{X: max(g.max.X, p.X), Y: max(g.max.Y, p.Y)}
			}
		}
		t.groups = append(t.groups, g)
	}
	return gl.Bytes(t.groups)
}

func (t *tables) release() {
	t.instances.release()
	t.outlines.release()
	t.transientInstances.array.release()
}
