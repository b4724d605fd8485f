package sandbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime"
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

// result is what the profile command prints.
type result interface {
	writeTable(io.Writer) error
	sections() []profile.Section
}

func (p *program) profile(ctx context.Context, o *options) (err error) {
	s, err := p.newSession(o)
	if err != nil {
		return err
	}
	if o.compare {
		both, err := compareModes(ctx, s)
		if err != nil {
			return err
		}
		return p.print(ctx, o, both)
	}
	var baseline report
	if o.baseline != "" {
		if baseline, err = readBaseline(o.baseline); err != nil {
			return err
		}
	}
	measured, err := measure(ctx, s)
	if err != nil {
		return err
	}
	if err := p.print(ctx, o, measured); err != nil || o.baseline == "" {
		return err
	}
	if baseline.setup() != measured.setup() {
		p.log.Printf("warning: the baseline has %s; this run has %s", baseline.setup(), measured.setup())
	}
	out := p.stdout
	if o.json { // standard output stays one JSON value
		out = p.log.Writer()
	}
	fmt.Fprintf(out, "\nBeside %s; times are not judged\n\n", o.baseline)
	return measured.check(baseline, out)
}

func (p *program) print(ctx context.Context, o *options, r result) (err error) {
	if ctx.Err() != nil {
		p.log.Print("interrupted; the report covers the frames that ran")
	}
	if o.json {
		encoder := json.NewEncoder(p.stdout)
		encoder.SetIndent("", "  ")
		err = encoder.Encode(r)
	} else {
		err = r.writeTable(p.stdout)
	}
	return errors.Join(err, writeOutput("html", o.html, p.log, func(path string) error {
		return atomicfile.Write(path, func(file io.Writer) error { return profile.WriteHTML(file, o.scene, r.sections()...) })
	}))
}

func measure(ctx context.Context, s *session) (report, error) {
	o := s.options
	r := report{Scene: o.scene, Physics: o.physics, Render: o.render, Sync: o.sync}
	recorder, progress := profile.NewRecorder(), newProgressLine(s.log.Writer())
	warming, counting := o.sync+": warming up", o.sync+": profiling"
	play, frame := s.run, func() { s.step(o.size) }
	if s.profile = recorder; o.replay != "" { // under the tools, whose edits are part of the run
		pl := newPlayer(ctx, s)
		play, frame = pl.play, func() { pl.replayFrame() }
	}
	run := func(stage string, frames int) {
		for done := 0; done < frames && ctx.Err() == nil && s.tape.err == nil; done++ {
			progress.show(stage, done, frames)
			frame()
		}
		progress.erase()
	}
	err := play(ctx, recorder, func() error {
		run(warming, o.warmup)
		if o.frames == 0 && o.replay == "" && o.record == "" {
			s.mirrorOnce() // so that the heap includes the mirrors
		}
		return streamOutput("trace", o.trace, s.log, func(trace io.Writer) error {
			return streamOutput("cpuprofile", o.cpuProfile, s.log, func(cpu io.Writer) error {
				return record(recorder, trace, cpu, func() {
					run(counting, o.frames)
					r.Report, r.Entities = recorder.Report(), s.stage.world.Len()
				})
			})
		})
	})
	return r, err
}

// record runs frames from a fresh start of the recorder. Trace and cpu may be nil.
func record(recorder *profile.Recorder, trace, cpu io.Writer, frames func()) error {
	if cpu != nil {
		if runtime.GOOS == "js" { // a constant, so the profiler is not even linked
			return errors.New("-cpuprofile: Go cannot sample in a browser; use the browser's own profiler")
		}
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
func streamOutput(flag, path string, log *log.Logger, write func(io.Writer) error) error {
	if path == "" {
		return write(nil)
	}
	var inner error
	err := writeOutput(flag, path, log, func(path string) error {
		return atomicfile.Stream(path, func(file io.Writer) error {
			inner = write(file)
			return nil
		})
	})
	return errors.Join(inner, err)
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
