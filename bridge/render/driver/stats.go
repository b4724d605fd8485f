package driver

import "unsafe"

const (
	instanceBytes = int(unsafe.Sizeof(Instance{}))
	pointBytes    = int(unsafe.Sizeof(Point{}))
	indexBytes    = int(unsafe.Sizeof(Index(0)))
	texelBytes    = 4
)

// Stats counts what b carries, for a backend to return from Upload.
func (b *Batch) Stats() Stats {
	var stats Stats
	for _, dirty := range b.DirtyInstances {
		stats.Instances += int(dirty.Count)
	}
	stats.Bytes = stats.Instances * instanceBytes
	for _, dirty := range b.DirtyPoints {
		stats.Bytes += int(dirty.Count) * pointBytes
	}
	for _, texture := range b.CreateTextures {
		if texture.Pixels != nil {
			stats.Bytes += texture.Width * texture.Height * texelBytes
		}
	}
	for _, patch := range b.Patches {
		if patch.Pixels != nil {
			stats.Bytes += patch.Pixels.Rect.Dx() * patch.Pixels.Rect.Dy() * texelBytes
		}
	}
	return stats
}

// Stats counts what f carries, for a backend to return from Submit.
func (f *Frame) Stats() Stats {
	stats := Stats{Instances: len(f.Instances), Bytes: len(f.Instances)*instanceBytes + len(f.Points)*pointBytes}
	for i := range f.Passes {
		pass := &f.Passes[i]
		if pass.Effect.ID != 0 {
			stats.DrawCalls++
		}
		for _, light := range pass.Lights {
			stats.DrawCalls++
			stats.countList(light.Casters)
		}
		for _, draw := range pass.Draws {
			stats.countList(draw.Indices)
		}
	}
	return stats
}

func (s *Stats) countList(indices []Index) {
	if len(indices) > 0 {
		s.DrawCalls++
		s.Bytes += len(indices) * indexBytes
	}
}
