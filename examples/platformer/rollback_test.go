package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/ecs/transform"
	"github.com/tandem2d/tandem/sync/sandbox"
)

func TestTheGameRollsBackAndReplaysOnEveryEngine(t *testing.T) {
	var listing strings.Builder
	sandbox.Run(config(), []string{"list"}, &listing, io.Discard)
	for _, engine := range []string{"box2d", "chipmunk"} {
		if engine != "box2d" && !strings.Contains(listing.String(), engine) {
			continue // it is behind a build tag
		}
		isolateSaves(t)
		complaints := play(t, func(p *player) {
			p.tap(input.PadSouth)
			p.driveUntil(func() bool { return p.progress().Coins >= 3 })
			p.wait(30)
			p.tap(input.PadStart, input.PadStart)
			ecs.Write[transform.Transform](p.World).Edit(p.Find("hero")).Position = p.place(p.FindTagged("door")[0])
			if p.wait(20); p.progress().Level != "cavern" {
				t.Errorf("%s: the door did not lead on", engine)
			}
		}, "-physics", engine, "-rollback", "8")

		recording := filepath.Join(t.TempDir(), "run.rec")
		play(t, func(p *player) {
			p.tap(input.PadSouth)
			p.driveUntil(func() bool { return p.progress().Coins >= 3 })
		}, "-physics", engine, "-record", recording)
		var log strings.Builder
		if code := sandbox.Run(config(), []string{"-replay", recording, "-headless", "-render", "null"}, &log, &log); code != 0 || complaints != "" {
			t.Errorf("%s: the exit code is %d\n%s%s", engine, code, complaints, &log)
		}
	}
}
