//go:build cgo || js

package opengl

import (
	"time"

	"github.com/tandem2d/tandem/bridge/render/opengl/internal/gl"
)

// timer measures frames on the device without ever waiting for it.
type timer struct {
	queries        [4]gl.Object
	begun, fetched int
	running        bool
	latest         time.Duration
}

func (t *timer) create() {
	for i := range t.queries {
		t.queries[i] = gl.Create(gl.Query)
	}
}

// begin starts timing a frame, unless the device is so far behind that no query is free.
func (t *timer) begin(d *device) {
	for ; t.fetched < t.begun; t.fetched++ {
		elapsed, available := d.TimerResult(t.queries[t.fetched%len(t.queries)])
		if !available {
			break
		}
		t.latest = elapsed
	}
	if t.running = t.begun-t.fetched < len(t.queries) && d.BeginTimer(t.queries[t.begun%len(t.queries)]); t.running {
		t.begun++
	}
}

func (t *timer) end() {
	if t.running {
		gl.EndTimer()
	}
}

func (t *timer) release() {
	for _, query := range t.queries {
		gl.Delete(gl.Query, query)
	}
}
