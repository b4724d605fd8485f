//go:build cgo

package opengl

import "github.com/go-gl/gl/v3.3-core/gl"

const elementsPerQuad = 6

// quads draws quads that have no vertex data: quad i is the vertices 4i to 4i+3.
// Its element buffer lets the two triangles share two of them.
type quads struct {
	vertexArray, elements uint32
	capacity              int
}

func (q *quads) create() {
	q.vertexArray, q.elements = generate(gl.GenVertexArrays), generate(gl.GenBuffers)
}

// draw needs the vertex array bound.
func (q *quads) draw(count int) {
	if count > q.capacity {
		q.capacity = count + count/2
		elements := make([]uint32, 0, q.capacity*elementsPerQuad)
		for quad := range uint32(q.capacity) {
			v := 4 * quad
			elements = append(elements, v, v+1, v+2, v+2, v+1, v+3)
		}
		gl.BindBuffer(gl.ELEMENT_ARRAY_BUFFER, q.elements)
		gl.BufferData(gl.ELEMENT_ARRAY_BUFFER, len(bytesOf(elements)), gl.Ptr(elements), gl.STATIC_DRAW)
	}
	gl.DrawElementsWithOffset(gl.TRIANGLES, int32(count*elementsPerQuad), gl.UNSIGNED_INT, 0)
}

func (q *quads) release() {
	discard(gl.DeleteVertexArrays, q.vertexArray)
	discard(gl.DeleteBuffers, q.elements)
}
