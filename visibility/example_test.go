package visibility_test

import (
	"fmt"

	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/visibility"
)

func crateAt(id uint32, x float64) visibility.Object {
	return visibility.Object{ID: id, Bounds: geom.RectAround(geom.V(x, 0), geom.V(1, 1))}
}

func Example() {
	var index visibility.Index
	index.Set(crateAt(0, 0), crateAt(1, 7), crateAt(2, 20), crateAt(3, 40))

	camera := visibility.Viewer{Volume: visibility.Box(geom.V(0, 0), geom.V(20, 10), 0)}
	lamp := visibility.Viewer{Volume: visibility.Circle(geom.V(15, 0), 10)}
	seen := index.Cull(camera, lamp)

	for id := range uint32(4) {
		bits := seen.BitsOf(id)
		fmt.Printf("crate %d: camera %t, lamp %t\n", id, bits.Has(0), bits.Has(1))
	}
	// Output:
	// crate 0: camera true, lamp false
	// crate 1: camera true, lamp true
	// crate 2: camera false, lamp true
	// crate 3: camera false, lamp false
}

func ExampleResult_Changes() {
	var index visibility.Index
	index.Set(crateAt(0, 0), crateAt(1, 10), crateAt(2, 20))

	for _, x := range []float64{5, 15} {
		guard := visibility.Viewer{ID: 7, Volume: visibility.Circle(geom.V(x, 0), 6), Track: true}
		for _, change := range index.Cull(guard).Changes() {
			fmt.Println("viewer", change.Viewer, "lost", change.Left, "and found", change.Entered)
		}
	}
	// Output:
	// viewer 7 lost [] and found [0 1]
	// viewer 7 lost [0] and found [2]
}

func ExampleIndex_Query() {
	const scenery, enemies visibility.Layers = 1 << 0, 1 << 1
	var index visibility.Index
	index.Set(
		visibility.Object{ID: 0, Layers: scenery, Bounds: geom.RectAround(geom.V(1, 0), geom.V(1, 1))},
		visibility.Object{ID: 1, Layers: enemies, Bounds: geom.RectAround(geom.V(2, 0), geom.V(1, 1))},
		visibility.Object{ID: 2, Layers: enemies, Bounds: geom.RectAround(geom.V(9, 0), geom.V(1, 1))},
	)
	fmt.Println(index.Query(nil, visibility.Circle(geom.V(0, 0), 3), enemies))
	// Output: [1]
}
