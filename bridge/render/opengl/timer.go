//go:build cgo

package opengl

import (
	"time"

	"github.com/go-gl/gl/v3.3-core/gl"
)

// timer measures frames on the device without ever waiting for it.
type timer struct {
	queries        [4]uint32
	begun, fetched int
	running        bool
	// These receive GL's answers; a local variable would escape to the heap.
	result  *uint64
	current *int32
	latest  time.Duration
}

func (t *timer) create() {
	for i := range t.queries {
		t.queries[i] = generate(gl.GenQueries)
	}
	t.result, t.current = new(uint64), new(int32)
}

// begin starts timing a frame, unless the device is so far behind that no query is
// free, or the host is timing it: only one such query can run.
func (t *timer) begin() {
	for ; t.fetched < t.begun; t.fetched++ {
		query := t.queries[t.fetched%len(t.queries)]
		if gl.GetQueryObjectui64v(query, gl.QUERY_RESULT_AVAILABLE, t.result); *t.result == gl.FALSE {
			break
		}
		gl.GetQueryObjectui64v(query, gl.QUERY_RESULT, t.result)
		t.latest = time.Duration(*t.result)
	}
	gl.GetQueryiv(gl.TIME_ELAPSED, gl.CURRENT_QUERY, t.current)
	if t.running = *t.current == 0 && t.begun-t.fetched < len(t.queries); t.running {
		gl.BeginQuery(gl.TIME_ELAPSED, t.queries[t.begun%len(t.queries)])
		t.begun++
	}
}

func (t *timer) end() {
	if t.running {
		gl.EndQuery(gl.TIME_ELAPSED)
	}
}

func (t *timer) release() {
	for _, query := range t.queries {
		discard(gl.DeleteQueries, query)
	}
}
