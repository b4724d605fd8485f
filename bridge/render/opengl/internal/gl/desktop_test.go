//go:build cgo

package gl

import "testing"

func TestOldVersionsAreRefused(t *testing.T) {
	for version, usable := range map[string]bool{
		"2.1 Mesa 20.3": false, "3.2.0": false, "OpenGL ES 3.2": false, "3.3.0 NVIDIA": true, "4.1 Metal": true,
	} {
		if err := checkVersion(version); (err == nil) != usable {
			t.Errorf("%q gives error %v", version, err)
		}
	}
}
