package oto_test

import (
	"log"

	"github.com/tandem2d/tandem/bridge/audio"
	"github.com/tandem2d/tandem/bridge/audio/oto"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/sync"
)

func Example() {
	frame, err := sync.New(ecs.NewWorld(), sync.Config{})
	if err == nil {
		err = audio.Attach(frame, oto.New())
	}
	if err != nil {
		log.Fatal(err)
	}
	audio.Play(frame.World(), audio.Once("hello.wav"))
}
