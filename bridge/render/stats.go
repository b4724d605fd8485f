package render

import (
	"time"

	"github.com/tandem2d/tandem/bridge/render/driver"
)

// Stats count the work of one of the [Bridge]'s passes.
type Stats struct {
	// Visited is the rows, objects or graph passes looked at.
	Visited int
	// Sent is the records handed on, and Bytes their size.
	Sent, Bytes int
	// DrawCalls and GPUTime are the backend's, from Submit.
	DrawCalls int
	GPUTime   time.Duration
}

func backendStats(s driver.Stats) Stats {
	return Stats{Sent: s.Instances, Bytes: s.Bytes, DrawCalls: s.DrawCalls, GPUTime: s.GPUTime}
}
