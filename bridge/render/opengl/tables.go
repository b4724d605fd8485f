//go:build cgo

package opengl

import (
	"math"

	"github.com/go-gl/gl/v3.3-core/gl"

	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/bridge/render/internal/sizeof"
	"github.com/tandem2d/tandem/internal/storage"
)

// pointsPerGroup is GROUP in the shaders.
const pointsPerGroup = 16

// group bounds the edges that start in one aligned run of the point table, so
// that a pixel of a long outline tests only the few edges near it.
type group struct{ min, max driver.Point }

// tables is an instance table with the points that it refers to.
type tables struct {
	instances, points, groups buffer
	instanceCount, pointCount int
	// kept is a copy of the retained points. A group's bounds take in points beside
	// the dirty ones, and the sender's table need not still hold those.
	kept storage.Flat[driver.Point]
}

func newTables(firstUnit uint32, texels int) tables {
	return tables{
		instances: newBuffer(firstUnit, gl.RGBA32UI, texels*texelBytes),
		points:    newBuffer(firstUnit+1, gl.RG32F, texels*sizeof.Point),
		groups:    newBuffer(firstUnit+2, gl.RGBA32F, texels*texelBytes),
	}
}

// update writes a batch's dirty ranges.
func (t *tables) update(batch *driver.Batch, via *scratch) {
	if batch.Shrink {
		t.instanceCount, t.pointCount = 0, 0
	}
	t.instanceCount, t.pointCount = max(t.instanceCount, len(batch.Instances)), max(t.pointCount, len(batch.Points))
	t.resize()
	for _, r := range batch.DirtyInstances {
		t.instances.write(int(r.First)*sizeof.Instance, bytesOf(batch.Instances[r.First:][:r.Count]), via)
	}
	for _, r := range batch.DirtyPoints {
		t.points.write(int(r.First)*sizeof.Point, bytesOf(batch.Points[r.First:][:r.Count]), via)
		t.kept.Write(int(r.First), batch.Points[r.First:][:r.Count])
		// A point also ends the last edge of the group before.
		first := max(int(r.First)-1, 0) / pointsPerGroup
		via.groups = appendGroups(via.groups[:0], t.kept.Rows(), first*pointsPerGroup, int(r.First+r.Count))
		t.groups.write(first*texelBytes, bytesOf(via.groups), via)
	}
}

// resize fits the retained buffers to their tables, a step at a time.
func (t *tables) resize() {
	t.instances.resize(t.instanceCount * sizeof.Instance)
	t.points.resize(t.pointCount * sizeof.Point)
	t.groups.resize((t.pointCount/pointsPerGroup + 1) * texelBytes)
	t.kept.SetLen(t.pointCount)
	t.kept.Reserve(0)
}

// replace makes the tables those of a frame.
func (t *tables) replace(frame *driver.Frame, via *scratch) {
	t.instances.replace(bytesOf(frame.Instances), via)
	t.pointCount = len(frame.Points)
	t.points.replace(bytesOf(frame.Points), via)
	via.groups = appendGroups(via.groups[:0], frame.Points, 0, len(frame.Points))
	t.groups.replace(bytesOf(via.groups), via)
}

func appendGroups(groups []group, points []driver.Point, from, to int) []group {
	const far = math.MaxFloat32
	for ; from < to; from += pointsPerGroup {
		g := group{driver.Point{X: far, Y: far}, driver.Point{X: -far, Y: -far}}
		for _, p := range points[from:min(from+pointsPerGroup+1, len(points))] {
			// One shape's NaN must not hide the others in its group.
			if p.Vec2().Finite() {
				g.min = driver.Point{X: min(g.min.X, p.X), Y: min(g.min.Y, p.Y)}
				g.max = driver.Point{X: max(g.max.X, p.X), Y: max(g.max.Y, p.Y)}
			}
		}
		groups = append(groups, g)
	}
	return groups
}

func (t *tables) bind() {
	t.instances.bind()
	t.points.bind()
	t.groups.bind()
}

func (t *tables) release() {
	t.instances.release()
	t.points.release()
	t.groups.release()
}
