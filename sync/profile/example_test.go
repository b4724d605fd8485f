package profile_test

import (
	"fmt"
	"image"
	"log"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
)

func Example() {
	w, recorder := ecs.NewWorld(), profile.NewRecorder()
	ecs.NewSpawner(w, transform.At(0, 0)).SpawnMany(20_000, nil)
	frame, err := sync.New(w, sync.Config{Profile: recorder})
	if err != nil {
		log.Fatal(err)
	}

	err = frame.Systems().Add(schedule.System{Name: "fidget", Setup: func(s *schedule.Setup) schedule.Run {
		q := ecs.NewQuery(s)
		transforms := ecs.Write[transform.Transform](q)
		return func(*schedule.Context) {
			for batch := range q.Batches() {
				transforms.Of(batch) // marks every row, and changes none
			}
		}
	}})
	for i := 0; err == nil && i < 10; i++ {
		err = frame.Tick(time.Second/60, nil, image.Pt(320, 180))
	}
	if err != nil || frame.Close() != nil {
		log.Fatal(err)
	}

	fmt.Println(recorder.Last("fidget").Visited, "rows")
	for _, finding := range recorder.Report().Findings {
		log.Print(finding.Problem) // "fidget" marks about 20,000 rows of Transform a frame, and leaves all ...
	}
	// Output: 20000 rows
}
