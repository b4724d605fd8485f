package render_test

import (
	"fmt"
	"image"
	"log"

	"github.com/tandem2d/tandem/bridge/render"
	"github.com/tandem2d/tandem/bridge/render/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

// Fence is a row of posts, a metre apart.
type Fence struct{ Posts int }

// fences draws the world's one fence.
type fences struct {
	kept    render.Retained
	scratch []driver.Instance
}

func (*fences) Mirror(m *render.Mirror, all []Fence) {
	for i, fence := range all {
		m.Bound(i, geom.Rect{Max: geom.V(float64(fence.Posts), 1)}, 0, 0)
	}
}

func (f *fences) Draw(c *render.Canvas, seen render.Seen[Fence]) {
	entity, posts := seen.Entity(0), f.scratch[:0]
	for x := range seen.Component(0).Posts {
		post := seen.Instance(0)
		post.Kind, post.Color = driver.KindBox, render.Hex(0x8b5a2b).NRGBA()
		post.Min, post.Max = driver.Point{X: float32(x)}, driver.Point{X: float32(x) + 0.2, Y: 1}
		posts = append(posts, post)
	}
	f.scratch = posts
	c.Retain(&f.kept, entity, posts)
	for viewer := range seen.Viewers(0).All() {
		c.AddRetained(render.ViewerBit(viewer), render.DrawStyle{Entity: entity}, &f.kept, 0, len(posts))
	}
}

func ExampleRetained() {
	w, recorder := ecs.NewWorld(), profile.NewRecorder()
	frame, err := sync.New(w, sync.Config{Profile: recorder})
	if err != nil {
		log.Fatal(err)
	}
	render.AddDrawable(frame.Render(), &fences{})
	w.Spawn(transform.At(0, 0), Fence{Posts: 100})
	for range 2 {
		if err := frame.Tick(0, nil, image.Pt(320, 180)); err != nil {
			log.Fatal(err)
		}
		fmt.Println(recorder.Last("render.submit").Sent, "records sent")
	}
	// Output:
	// 100 records sent
	// 0 records sent
}
