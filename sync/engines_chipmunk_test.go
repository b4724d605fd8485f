//go:build chipmunk && cgo

package sync_test

import "testing"

func onTaggedEngines(t *testing.T, test func(t *testing.T, create engine)) {
	t.Helper()
	t.Run("chipmunk", func(t *testing.T) { test(t, chipmunkFor(t)) })
}
