package scene

import "fmt"

const formatVersion = 1

// limits bound the time and memory that one file can cost. Saving observes them
// too, so that it never writes a file that loading would refuse.
type limits struct {
	fileBytes     int64
	expandedBytes int64 // with every use of a prefab written out
	entities      int64
}

func defaultLimits() limits {
	return limits{fileBytes: 1 << 30, expandedBytes: 2 << 30, entities: 5_000_000}
}

// maxNesting bounds brackets within brackets, and prefabs within prefabs.
const maxNesting = 256

func (l limits) checkFileSize(size int64) error {
	if size > l.fileBytes {
		return fmt.Errorf("the file is larger than the limit of %d MiB; split the scene", l.fileBytes>>20)
	}
	return nil
}

func (l limits) check(size extent) error {
	switch {
	case size.entities > l.entities:
		return fmt.Errorf("this makes more than the limit of %d entities", l.entities)
	case size.bytes > l.expandedBytes:
		return fmt.Errorf("with its prefabs written out, this is larger than the limit of %d MiB", l.expandedBytes>>20)
	}
	return nil
}

// extent is the size of something once its prefabs are expanded.
type extent struct {
	entities, bytes int64
	prefabDepth     int
}

func (x extent) plus(other extent) extent {
	return extent{x.entities + other.entities, x.bytes + other.bytes, max(x.prefabDepth, other.prefabDepth)}
}
