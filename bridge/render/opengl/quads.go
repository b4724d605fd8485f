//go:build cgo || js

package opengl

import "github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"

const elementsPerQuad = 6

// quads draws quads that have no vertex data: quad i is the vertices 4i to 4i+3.
// Its element buffer lets the two triangles share two of them.
type quads struct {
	vertexArray, elements gl.Object
	capacity              int
}

func (q *quads) create() { q.vertexArray, q.elements = gl.Create(gl.VertexArray), gl.Create(gl.Buffer) }

func (q *quads) bind() { gl.BindVertexArray(q.vertexArray) }

// draw needs q bound.
func (q *quads) draw(d *device, count int) {
	if count > q.capacity {
		q.capacity = count + count/2
		elements := make([]uint32, 0, q.capacity*elementsPerQuad)
		for quad := range uint32(q.capacity) {
			v := 4 * quad
			elements = append(elements, v, v+1, v+2, v+2, v+1, v+3)
		}
		d.watch()
		gl.SetElements(q.elements, elements)
	}
	gl.DrawElements(count * elementsPerQuad)
}

func (q *quads) release() {
	gl.Delete(gl.VertexArray, q.vertexArray)
	gl.Delete(gl.Buffer, q.elements)
}
