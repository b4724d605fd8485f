//go:build !amd64 || purego

package visibility

func firstHit(blocks []block, probes []probe) int { return firstHitPortable(blocks, probes) }

func store(t *table, written *idSet, objects []Object) int { return storePortable(t, written, objects) }
