package hud_test

import (
	"fmt"
	"image"
	"io"
	"log"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
	"github.com/tandem2d/tandem/sync/profile/hud"
)

func Example() {
	w, out, traceFile, pageFile := ecs.NewWorld(), io.Discard, io.Discard, io.Discard

	recorder := profile.NewRecorder()
	frame, err := sync.New(w, sync.Config{Profile: recorder})
	check(err)
	check(frame.Systems().Add(hud.System(recorder))) // the live panel

	stop := recorder.Trace(traceFile)
	for range 300 {
		check(frame.Tick(time.Second/60, nil, image.Pt(1280, 720)))
	}
	check(stop())

	report := recorder.Report()
	check(report.WriteTable(out))
	check(profile.WriteHTML(pageFile, "My game", profile.Section{Title: "Level 1", Report: report}))

	check(frame.Close())
	fmt.Println(report.Frames, "frames")
	// Output: 300 frames
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
