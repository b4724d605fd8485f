//go:build cgo

package window

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/input"
)

func TestEveryKeyHasOneSource(t *testing.T) {
	var want []input.Key
	for k := input.Key(1); k < 255; k++ { // the zero Key is no key
		if !strings.HasPrefix(k.String(), "Key(") && !k.OnPad() {
			want = append(want, k)
		}
	}
	got := slices.AppendSeq(slices.Collect(maps.Values(keys)), maps.Values(buttons))
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("mapped %v\nwant %v", got, want)
	}
}
