package main

import (
	"image"
	"slices"
	"testing"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
)

func flown(t *testing.T, workers, frames int) (poses []transform.Transform) {
	t.Helper()
	frame, err := newFlock(600, sync.Config{Workers: workers})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = frame.Close() })
	for range frames {
		if err := frame.Tick(time.Second/30, nil, image.Point{}); err != nil {
			t.Fatal(err)
		}
	}
	q := ecs.NewQuery(frame.World())
	ecs.With[Boid](q)
	transforms := ecs.Read[transform.Transform](q)
	for batch := range q.Batches() {
		poses = append(poses, transforms.Of(batch)...)
	}
	return poses
}

// agreement is 1 if neighbours all fly the same way, and about 0 if they fly at random.
func agreement(poses []transform.Transform) float64 {
	sum, pairs := 0.0, 0.0
	for i, a := range poses {
		for _, b := range poses[:i] {
			if a.Position.Sub(b.Position).Len() < 2 {
				sum, pairs = sum+geom.V(1, 0).Rotate(a.Rotation-b.Rotation).X, pairs+1
			}
		}
	}
	return sum / pairs
}

func TestAFlockFormsAlikeOnAnyNumberOfWorkers(t *testing.T) {
	end := flown(t, 1, 150)
	if before, after := agreement(flown(t, 1, 0)), agreement(end); before > 0.2 || after < 0.7 {
		t.Errorf("neighbours' agreement went from %.2f to %.2f, want from about 0 to over 0.7", before, after)
	}
	if !slices.Equal(flown(t, 4, 150), end) {
		t.Error("four workers give another flock than one")
	}
}
