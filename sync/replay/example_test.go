package replay_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"time"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/replay"
)

type Score struct{ Points int }

// newGame gives so many points for each step in which Space is held.
func newGame(points int) *sync.Frame {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{})
	check(err)
	check(frame.Systems().Add(schedule.Serial("score", schedule.Fixed, func(w *ecs.World, _ *schedule.Context) {
		if ecs.ReadResource[input.State](w).Peek().Down(input.KeySpace) {
			ecs.WriteResource[Score](w).Points += points
		}
	})))
	return frame
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func Example() {
	var file bytes.Buffer
	frame := newGame(1)
	recorder, err := replay.NewRecorder(&file, frame, replay.Info{"rules": "easy"})
	check(err)
	tick := func(elapsed time.Duration, in *input.State, size image.Point) error { // for a window's Run
		err := recorder.Record(&replay.Frame{Elapsed: elapsed, Input: *in, Size: size})
		return errors.Join(err, frame.Tick(elapsed, in, size))
	}
	var in input.State
	check(tick(time.Second/30, &in, image.Pt(320, 180)))
	in.Press(input.KeySpace)
	check(tick(time.Second/30, &in, image.Pt(320, 180)))
	check(recorder.Close())

	frame = newGame(2)
	player, err := replay.Open(&file)
	check(err)
	check(player.Start(frame, replay.Info{"rules": "hard"}))
	next, err := player.Next()
	for ; err == nil; next, err = player.Next() {
		check(frame.Tick(next.Elapsed, &next.Input, next.Size))
	}
	if !errors.Is(err, io.EOF) {
		fmt.Println(err)
	}
	// Output: the run first differs from the recording at step 2, in frame 1: rules was "easy", and is "hard"
}
