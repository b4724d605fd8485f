//go:build !chipmunk || !cgo

package sync_test

import "testing"

func onTaggedEngines(*testing.T, func(t *testing.T, create engine)) {}
