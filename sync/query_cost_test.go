package sync_test

import (
	"testing"

	"github.com/tandem2d/tandem/bridge/physics"
	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/geom"
	"github.com/tandem2d/tandem/ecs/transform"
)

// gatherer counts an engine's queries and the candidates that they turn up.
type gatherer struct {
	driver.Backend
	calls, candidates int
}

func (g *gatherer) Query(probes []driver.Probe, out *driver.Candidates) error {
	err := g.Backend.Query(probes, out)
	g.calls++
	for i := range out.Len() {
		g.candidates += len(out.Of(i))
	}
	return err
}

func (g *gatherer) during(work func()) (calls, candidates int) {
	g.calls, g.candidates = 0, 0
	work()
	return g.calls, g.candidates
}

// tiled returns a world with 500 by 4 tiles, from the origin to the right.
func tiled(t *testing.T, create engine, tile physics.Collider) (*game, *gatherer) {
	counter := &gatherer{Backend: create()}
	g := weightlessOn(t, func() driver.Backend { return counter })
	for i := range 2000 {
		g.w.Spawn(transform.At(float64(i%500), float64(i/500)), tile)
	}
	g.run(1)
	return g, counter
}

func TestRaysAndCastsGatherNothingBeyondTheirHit(t *testing.T) {
	onEveryEngine(t, func(t *testing.T, create engine) {
		g, counter := tiled(t, create, physics.Solid(unitBox))
		q := physics.QueriesOf(g.w)
		for _, ray := range []physics.Ray{{From: geom.V(-2, 1), To: geom.V(1400, 1)}, {From: geom.V(9000, 2), To: geom.V(-1e5, 2.1)}} {
			for name, ask := range map[string]func() (bool, error){
				"a ray":     func() (ok bool, err error) { _, ok, err = q.Ray(ray.From, ray.To, ray.Filter); return ok, err },
				"any block": func() (bool, error) { return q.Blocked(ray.From, ray.To, ray.Filter) },
				"a cast": func() (ok bool, err error) {
					_, ok, err = q.Cast(geom.Box(0.5, 0.5), geom.Pose{Position: ray.From}, ray.To.Sub(ray.From), ray.Filter)
					return ok, err
				},
			} {
				_, candidates := counter.during(func() {
					if ok, err := ask(); !ok || err != nil {
						t.Errorf("%s from %v gives %v, %v", name, ray.From, ok, err)
					}
				})
				if candidates > 4 {
					t.Errorf("%s from %v gathered %d candidates, want at most 4", name, ray.From, candidates)
				}
			}
		}

		rays := make([]physics.Ray, 640)
		for i := range rays {
			rays[i] = physics.Ray{From: geom.V(float64(i/2), 9), To: geom.V(float64(i/2), -1e6)}
		}
		calls, candidates := counter.during(func() {
			_, err := q.Rays(nil, rays)
			g.must(err)
		})
		if calls != 10 || candidates > 2*len(rays) {
			t.Errorf("%d rays took %d calls and %d candidates, want 10 and at most two a ray", len(rays), calls, candidates)
		}
	})
}

func TestWhatAFilterRulesOutIsNeverGathered(t *testing.T) {
	const ground physics.Layers = 1 << 20
	onEveryEngine(t, func(t *testing.T, create engine) {
		for name, set := range map[string]func(sensor, tile *physics.Collider){
			"the sensor ignores the tiles": func(sensor, tile *physics.Collider) { sensor.Ignore, tile.Layers = ground, ground },
			"the tiles ignore the sensor":  func(sensor, tile *physics.Collider) { sensor.Layers, tile.Ignore = ground, ground },
			"they share a group":           func(sensor, tile *physics.Collider) { sensor.Group, tile.Group = -3, -3 },
			"the sensor has a group":       func(sensor, _ *physics.Collider) { sensor.Group, sensor.Ignore = 3, physics.DefaultLayer },
		} {
			sensor, tile := physics.Sensor(geom.Circle(10)), physics.Solid(unitBox)
			set(&sensor, &tile)
			g, counter := tiled(t, create, tile)
			g.w.Spawn(transform.At(50, 0), physics.Kinematic(), sensor, physics.Velocity{Linear: geom.V(1, 0)})
			if _, candidates := counter.during(func() { g.run(1) }); candidates > 1 {
				t.Errorf("when %s, it gathers %d candidates; want at most itself", name, candidates)
			}
		}

		g, counter := tiled(t, create, physics.Solid(unitBox))
		q, level := physics.QueriesOf(g.w), geom.RectAround(geom.Vec2{}, geom.V(2000, 20))
		_, candidates := counter.during(func() {
			for _, filter := range []physics.Filter{{Layers: ground}, {Sensors: physics.OnlySensors}} {
				_, err := q.InRect(nil, level, filter)
				g.must(err)
			}
			_, err := q.Move(&physics.Mover{Shape: unitBox, Ignore: physics.DefaultLayer}, ecs.Entity{}, geom.V(9, 1), 1)
			g.must(err)
		})
		want(t, "the candidates of queries that see no tile", candidates, 0)
	})
}

// assigner answers as a backend may that knows nothing of Clip and Reach.
type assigner struct{ driver.Backend }

func (a assigner) Query(probes []driver.Probe, out *driver.Candidates) error {
	var own driver.Candidates
	err := a.Backend.Query(probes, &own)
	*out = own
	return err
}

func TestRaysWorkOnABackendThatReplacesItsOutput(t *testing.T) {
	g, _ := tiled(t, func() driver.Backend { return assigner{newBox2D()} }, physics.Solid(unitBox))
	for range 2 {
		hit, _, err := physics.QueriesOf(g.w).Ray(geom.V(-2, 1), geom.V(1400, 1), physics.Filter{})
		g.must(err)
		want(t, "the distance", float32(hit.Distance), 1.5)
	}
}
