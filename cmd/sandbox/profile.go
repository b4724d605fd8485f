package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime/pprof"

	"github.com/tandem2d/tandem/internal/atomicfile"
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
	var result interface {
		writeTable(io.Writer) error
		sections() []profile.Section
	}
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
	if o.json {
		encoder := json.NewEncoder(stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(result)
	} else {
		err = result.writeTable(stdout)
	}
	return errors.Join(err, writePage(o, result.sections(), stderr))
}

func measure(ctx context.Context, o *options, stderr io.Writer) (report, error) {
	r := report{Scene: o.sceneName, Physics: o.physics.name, Render: o.render.name, Sync: o.syncMode}
	recorder, progress := profile.NewRecorder(), newProgressLine(stderr)
	warming, counting := o.syncMode+": warming up", o.syncMode+": profiling"
	err := withApp(ctx, o, recorder, stderr, func(a *app) error {
		run := func(stage string, frames int) {
			for done := 0; done < frames && ctx.Err() == nil; done++ {
				progress.show(stage, done, frames)
				a.step(ctx, 1)
			}
			progress.erase()
		}
		run(warming, o.warmup)
		if o.frames == 0 {
			a.mirrorOnce() // so that the heap includes the mirrors
		}
		return streamOutput("trace", o.trace, stderr, func(trace io.Writer) error {
			return streamOutput("cpuprofile", o.cpuProfile, stderr, func(cpu io.Writer) error {
				return record(recorder, trace, cpu, func() {
					run(counting, o.frames)
					r.Report, r.Entities = recorder.Report(), a.frame.World().Len()
				})
			})
		})
	})
	return r, err
}

// record runs frames from a fresh start of the recorder. Trace and cpu may be nil.
func record(recorder *profile.Recorder, trace, cpu io.Writer, frames func()) error {
	if cpu != nil {
		if err := pprof.StartCPUProfile(cpu); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
	}
	if trace != nil {
		defer recorder.Trace(trace)() //nolint:errcheck // streamOutput reports a failed write
	}
	recorder.Reset()
	frames()
	return nil
}

// streamOutput calls write with the file that a flag names, or with nil if it names none.
// It keeps write's own error apart, as that may be another flag's.
func streamOutput(flag, path string, stderr io.Writer, write func(io.Writer) error) error {
	if path == "" {
		return write(nil)
	}
	var inner error
	err := writeOutput(flag, path, stderr, func(path string) error {
		return atomicfile.Stream(path, func(file io.Writer) error {
			inner = write(file)
			return nil
		})
	})
	return errors.Join(inner, err)
}

func writePage(o *options, sections []profile.Section, stderr io.Writer) error {
	return writeOutput("html", o.html, stderr, func(path string) error {
		return atomicfile.Write(path, func(file io.Writer) error { return profile.WriteHTML(file, o.sceneName, sections...) })
	})
}

func (r report) sections() []profile.Section {
	title := fmt.Sprintf("sync %s · %d entities · %d frames · physics %s · render %s", r.Sync, r.Entities, r.Frames, r.Physics, r.Render)
	return []profile.Section{{Title: title, Report: r.Report}}
}

func (r report) title() string {
	return fmt.Sprintf("%s: %d entities, %d frames, physics %s, render %s", r.Scene, r.Entities, r.Frames, r.Physics, r.Render)
}

func (r report) writeTable(w io.Writer) error {
	fmt.Fprintf(w, "%s, sync %s\n\n", r.title(), r.Sync)
	return r.WriteTable(w)
}
