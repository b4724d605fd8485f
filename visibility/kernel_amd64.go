//go:build !purego

package visibility

// These are for the assembly.
const (
	pageShift = 10
	pageMask  = len(page{}) - 1
	_         = uint(1<<pageShift-len(page{})) + uint(len(page{})-1<<pageShift) // fails unless they agree
)

// hasAVX2 is set once, at start-up.
var hasAVX2 = detectAVX2()

func firstHit(blocks []block, probes []probe) int {
	if hasAVX2 {
		return firstHitAVX2(blocks, probes)
	}
	return firstHitPortable(blocks, probes)
}

func store(t *table, written *idSet, objects []Object) int {
	if hasAVX2 {
		return storeAVX2(t.entries.Pages, t.end, written, objects)
	}
	return storePortable(t, written, objects)
}

// detectAVX2 reports whether the processor has AVX2 and the system saves its registers.
func detectAVX2() bool

//go:noescape
func firstHitAVX2(blocks []block, probes []probe) int

//go:noescape
func storeAVX2(pages []*page, end int, written *idSet, objects []Object) int
