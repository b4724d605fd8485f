package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/pprof"

	"github.com/tandem2d/tandem/sync/profile"
)

// report is a profile with what was profiled.
type report struct {
	Scene    string `json:"scene"`
	Entities int    `json:"entities"`
	Physics  string `json:"physics"`
	Render   string `json:"render"`
	Sync     string `json:"sync"`
	profile.Report
}

func profileScene(ctx context.Context, o *options, stdout, stderr io.Writer) error {
	var result interface{ writeTable(io.Writer) error }
	var err error
	if o.compare {
		result, err = compareModes(ctx, o, stderr)
	} else {
		result, err = measure(ctx, o, stderr)
	}
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		fmt.Fprintln(stderr, "sandbox: interrupted; the report covers the frames that ran")
	}
	if !o.json {
		return result.writeTable(stdout)
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func measure(ctx context.Context, o *options, stderr io.Writer) (report, error) {
	r := report{Scene: o.sceneName, Physics: o.physics.name, Render: o.render.name, Sync: o.syncMode}
	recorder := profile.NewRecorder()
	err := withApp(ctx, o, recorder, stderr, func(a *app) error {
		a.step(ctx, o.warmup)
		if o.frames == 0 {
			a.mirrorOnce() // so that the heap includes the mirrors
		}
		return withCPUProfile(o.cpuProfile, func() {
			recorder.Reset()
			a.step(ctx, o.frames)
			r.Report, r.Entities = recorder.Report(), a.frame.World().Len()
		})
	})
	return r, err
}

// withCPUProfile runs f, under the CPU profiler unless path is empty.
func withCPUProfile(path string, f func()) error {
	if path == "" {
		f()
		return nil
	}
	file, err := os.Create(path)
	if err != nil {
		return fmt.Errorf("-cpuprofile: %w", err)
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		f()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}

func (r report) title() string {
	return fmt.Sprintf("%s: %d entities, %d frames, physics %s, render %s", r.Scene, r.Entities, r.Frames, r.Physics, r.Render)
}

func (r report) writeTable(w io.Writer) error {
	fmt.Fprintf(w, "%s, sync %s\n\n", r.title(), r.Sync)
	return r.WriteTable(w)
}
