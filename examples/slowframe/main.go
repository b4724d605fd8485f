// Slowframe is a game with one slow line, which its profile finds. It prints the
// report, and -fixed runs it with the line corrected. See docs/profiling.md.
package main

import (
	"bytes"
	"errors"
	"flag"
	"image"
	"image/png"
	"log"
	"os"
	"time"

	"github.com/tandem2d/tandem/bridge/render/soft"
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/profile"
	"github.com/tandem2d/tandem/sync/profile/hud"
)

func main() {
	fixed := flag.Bool("fixed", false, "run the corrected system")
	html := flag.String("html", "", "write the report as a page to `F.html`")
	picture := flag.String("picture", "", "write the last frame, with the live panel, to `F.png`")
	flag.Parse()
	if err := run(*fixed, *html, *picture); err != nil {
		log.Fatal(err)
	}
}

func run(fixed bool, html, picture string) error {
	g, err := newGame(400, fixed)
	if err != nil {
		return err
	}
	report, err := g.profile(300)
	err = errors.Join(err, report.WriteTable(os.Stdout))
	if html != "" {
		var page bytes.Buffer
		err = errors.Join(err, profile.WriteHTML(&page, "Embers", profile.Section{Title: "160,000 tiles", Report: report}),
			os.WriteFile(html, page.Bytes(), 0o666))
	}
	if picture != "" {
		err = errors.Join(err, g.savePicture(picture))
	}
	return errors.Join(err, g.frame.Close())
}

type game struct {
	frame    *sync.Frame
	recorder *profile.Recorder
}

func newGame(side int, fixed bool) (*game, error) {
	w, recorder := ecs.NewWorld(), profile.NewRecorder()
	frame, err := sync.New(w, sync.Config{Profile: recorder})
	if err != nil {
		return nil, err
	}
	cool := schedule.System{Name: "cool", Setup: slowCooling}
	if fixed {
		cool.Setup = fastCooling
	}
	return &game{frame, recorder}, frame.Systems().AddAll(spark(spawnFloor(w, side), side), cool)
}

func (g *game) play(frames int) (err error) {
	for i := 0; i < frames && err == nil; i++ {
		err = g.frame.Tick(time.Second/60, nil, image.Pt(720, 400))
	}
	return err
}

// profile leaves out the first frames, which mirror the whole world.
func (g *game) profile(frames int) (profile.Report, error) {
	err := g.play(glowFrames)
	g.recorder.Reset()
	err = errors.Join(err, g.play(frames))
	return g.recorder.Report(), err
}

// savePicture draws one more frame, on a real renderer and with the panel.
func (g *game) savePicture(path string) error {
	if err := errors.Join(g.frame.SetRender(soft.New()), g.frame.Systems().Add(hud.System(g.recorder)), g.play(1)); err != nil {
		return err
	}
	picture, err := g.frame.Render().Picture()
	if err != nil {
		return err
	}
	var file bytes.Buffer
	return errors.Join(png.Encode(&file, picture), os.WriteFile(path, file.Bytes(), 0o666))
}
