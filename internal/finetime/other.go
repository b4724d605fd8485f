//go:build !windows

package finetime

import "time"

// Now returns the time.
func Now() time.Time { return time.Now() }

// Since returns how long ago Now returned t.
func Since(t time.Time) time.Duration { return time.Since(t) }
