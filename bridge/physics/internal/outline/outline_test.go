package outline

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func scale(x, y float64) geom.Affine { return geom.Affine{X: geom.V(x, 0), Y: geom.V(0, y)} }

func points(coordinates ...float64) (list []geom.Vec2) {
	for pair := range slices.Chunk(coordinates, 2) {
		list = append(list, geom.V(pair[0], pair[1]))
	}
	return list
}

// cutArea cuts a shape, checks the pieces against the driver's conditions, and adds up their areas.
func cutArea(t *testing.T, shape geom.Shape, at geom.Affine) (pieces []driver.Geometry, total float64) {
	t.Helper()
	pieces, err := new(Cutter).Cut(shape, at)
	if err != nil {
		t.Fatalf("%v must %v", shape, err)
	}
	for _, piece := range pieces {
		corners := piece.Points[:piece.Count]
		for i := 0; i < len(corners) && len(corners) > 2; i++ {
			a, b, c := corners[i], corners[(i+1)%len(corners)], corners[(i+2)%len(corners)]
			if b.Sub(a).Cross(c.Sub(b)) <= 0 || b.Sub(a).Len() < driver.MinEdge {
				t.Fatalf("%v has the unfit piece %v", shape, corners)
			}
		}
		total += piece.Mass(1).Total
	}
	return pieces, total
}

func TestShapesKeepTheirArea(t *testing.T) {
	turned := geom.Pose{Rotation: 1}.Affine()
	for name, c := range map[string]struct {
		shape geom.Shape
		at    geom.Affine
		kind  driver.GeometryKind
		most  int
		area  float64
	}{
		"mirrored box":      {geom.Box(1, 2), scale(-2, 1), driver.KindBox, 1, 4},
		"turned box":        {geom.Box(1, 2), turned, driver.KindPolygon, 1, 2},
		"circle":            {geom.Circle(1), turned.Mul(scale(2, -2)), driver.KindCircle, 1, 4 * math.Pi},
		"stretched circle":  {geom.Circle(1), scale(3, 1), driver.KindPolygon, 4, 3 * math.Pi * 0.9886},
		"capsule":           {geom.Capsule(2, 4), turned, driver.KindCapsule, 1, 4 + math.Pi},
		"round capsule":     {geom.Capsule(2, 2), turned, driver.KindCircle, 1, math.Pi},
		"stretched capsule": {geom.Capsule(2, 4), scale(2, 1), driver.KindPolygon, 4, 2 * (4 + math.Pi*0.9886)},
		"untidy square":     {geom.Polygon(points(0, 0, 0, 1, 0, 2, 2, 2, 2, 2, 2, 0, 1, 0, 0, 0)...), turned, driver.KindPolygon, 1, 4},
		"corner":            {geom.Polygon(points(0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2)...), scale(1, 1), driver.KindPolygon, 2, 3},
		"stairs":            {geom.Polygon(points(0, 0, 3, 0, 3, 1, 2, 1, 2, 2, 1, 2, 1, 3, 0, 3)...), turned, driver.KindPolygon, 4, 6},
		"closed loop":       {geom.Loop(points(0, 0, 1, 0, 0, 1, 0, 0)...), turned, driver.KindSegment, 3, 0},
	} {
		pieces, total := cutArea(t, c.shape, c.at)
		if pieces[0].Kind != c.kind || len(pieces) > c.most || math.Abs(total-c.area) > 1e-3 {
			t.Errorf("%s: %d pieces of kind %v and area %v, want at most %d, %v, %v", name, len(pieces), pieces[0].Kind, total, c.most, c.kind, c.area)
		}
	}
}

func TestRandomStarsAndSkylinesAreCoveredExactly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for round := range 300 {
		count := 3 + random.IntN(round+1)
		star, skyline := []geom.Vec2{}, points(float64(count), 0, 0, 0)
		for i := range count {
			star = append(star, geom.V(1+9*random.Float64(), 0).Rotate(2*math.Pi*float64(i)/float64(count)))
			height := float64(1 + random.IntN(4))
			skyline = append(skyline, points(float64(i), height, float64(i+1), height)...)
		}
		for _, corners := range [][]geom.Vec2{star, skyline} {
			at := geom.Pose{Rotation: float64(round % 3)}.Affine()
			if _, total := cutArea(t, geom.Polygon(corners...), at); math.Abs(total-math.Abs(area(corners))) > 1e-6 {
				t.Fatalf("the pieces of %v cover %v, want %v", corners, total, area(corners))
			}
		}
	}
}

func TestUnfitShapesAreRefused(t *testing.T) {
	for shape, want := range map[geom.Shape]error{
		{}:                      ErrMissing,
		geom.Box(1, 0):          ErrSize,
		geom.Circle(-1):         ErrSize,
		geom.Box(1, 1e-4):       ErrTiny,
		geom.Circle(1e-4):       ErrTiny,
		geom.Circle(math.NaN()): ErrHuge,
		geom.Box(1e9, 1):        ErrHuge,
		geom.Polygon():          ErrNoArea,
		geom.Chain():            ErrNoLength,

		geom.Polygon(points(0, 0, 1, 0, math.Inf(1), 1)...):         ErrHuge,
		geom.Polygon(points(0, 0, 1, 1, 2, 2)...):                   ErrNoArea,
		geom.Polygon(points(0, 0, 1, 1, 1, 0, 0, 1)...):             ErrCrossing,
		geom.Polygon(points(0, 3, 2, -3, -3, 1, 3, 1, -2, -3)...):   ErrCrossing,
		geom.Polygon(points(0, 0, 4, 0, 4, 2, 2, 0, 1, 2, 0, 2)...): ErrCrossing,
		geom.Segment(geom.V(1, 1), geom.V(1, 1)):                    ErrNoLength,
		geom.Loop(points(0, 0, 1, 0)...):                            ErrNoLength,
	} {
		if _, err := new(Cutter).Cut(shape, geom.Identity()); !errors.Is(err, want) {
			t.Errorf("%v: got %v, want %v", shape, err, want)
		}
	}
}
