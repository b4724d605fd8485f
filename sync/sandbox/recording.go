package sandbox

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/replay"
)

// The keys of a recording's Info, beside the flags, which keep their dashes.
const (
	programKey  = "program"
	contentsKey = "the scene file's checksum"
	// paceKey is stepped if each frame is one step without input, as under -frames.
	paceKey, stepped = "pace", "steps"
)

// recordedFlags are those that shape a run. None names a file to write, since a recording may be a stranger's.
func recordedFlags() []string {
	return []string{"scene", "level", "n", "moving", "seed", "physics", "sleep", "size", "hud", "headless", "scripts"}
}

// tape is the recording that a session writes or plays, if any.
type tape struct {
	recorder *replay.Recorder
	player   *replay.Player
	frame    replay.Frame // the latest
	played   int
	err      error
}

func openRecording(path string) (*replay.Player, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("-replay: %w", err)
	}
	defer file.Close() //nolint:errcheck // it is only read
	player, err := replay.Open(file)
	if err != nil {
		return nil, fmt.Errorf("-replay: %s: %w", path, err)
	}
	return player, nil
}

// adoptRecording sets the flags that -replay's file has and the command line lacks.
func (o *options) adoptRecording(p *program, set *flag.FlagSet) (err error) {
	if o.recording, err = openRecording(o.replay); err != nil {
		return err
	}
	info := o.recording.Info()
	if name := info[programKey]; name != p.config.Name {
		return fmt.Errorf("-replay: %s was recorded by the program %q, not by %q; play it there", o.replay, name, p.config.Name)
	}
	for _, name := range recordedFlags() {
		value, recorded := info["-"+name]
		if !recorded || o.given[name] {
			continue
		}
		if o.given[name] = true; p.namesFile(name, value) && !filepath.IsAbs(value) {
			value = filepath.Dir(o.replay) + string(filepath.Separator) + filepath.FromSlash(value)
		}
		if err := set.Set(name, value); err != nil {
			return fmt.Errorf("-replay: %s: -%s %s: %w", o.replay, name, value, err)
		}
	}
	frames, complete := o.recording.Len()
	if !complete {
		p.log.Printf("warning: %s was not finished, as after a crash; it has %d frames", o.replay, frames)
	}
	if !o.given["warmup"] {
		o.warmup = 0
	}
	if left := max(frames-o.warmup, 0); !o.given["frames"] || o.frames > left {
		o.frames = left
	}
	o.replayStepped, o.unattended = info[paceKey] == stepped, info["-headless"] == "true"
	return nil
}

func (p *program) namesFile(flag, value string) bool {
	return flag == "scripts" || flag == "scene" && !slices.ContainsFunc(p.config.Scenes, func(s Scene) bool { return s.Name == value })
}

// noteFlags keeps what a recording in a folder is to say of the command line. Files are named
// from there, so that a project can be moved with its recordings.
func (o *options) noteFlags(p *program, set *flag.FlagSet, folder string) {
	o.info = replay.Info{programKey: p.config.Name}
	for _, name := range recordedFlags() {
		value := set.Lookup(name).Value.String()
		if !o.given[name] && name != "scene" && name != "physics" && name != "headless" {
			continue
		}
		if p.namesFile(name, value) {
			if data := peekFile(value); data != nil {
				o.info[contentsKey] = fmt.Sprintf("%08x", crc32.ChecksumIEEE(data))
			}
			from, _ := filepath.Abs(folder)
			value, _ = filepath.Abs(value)
			if relative, err := filepath.Rel(from, value); err == nil {
				value = filepath.ToSlash(relative)
			}
		}
		o.info["-"+name] = value
	}
}

// withRecording runs use, with the recording of -record or -replay on the present stage.
func (s *session) withRecording(use func() error) (err error) {
	switch o := s.options; {
	case o.replay != "":
		return s.replaying(use)
	case o.record != "":
		failed := writeOutput("record", o.record, s.log, func(path string) error {
			return s.recordTo(path, func() { err = use() })
		})
		return errors.Join(failed, err)
	}
	return use()
}

func (s *session) replaying(use func() error) error {
	t, info := &s.tape, maps.Clone(s.options.info)
	delete(info, "-headless") // it cannot change a run, and would only mislead
	delete(info, "-physics")  // the player compares the backends itself
	t.player = s.options.recording
	if err := t.player.Start(s.stage.frame, info); err != nil {
		return err
	}
	err := use()
	if _, ok := s.nextRecorded(); !ok && t.err != nil { // to check the last frame
		err = errors.Join(err, fmt.Errorf("-replay: %w", t.err))
	}
	return err
}

func (s *session) recordTo(path string, run func()) error {
	o, t := s.options, &s.tape
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if o.frames != untilQuit {
		o.info[paceKey] = stepped
	}
	if t.recorder, t.err = replay.NewRecorder(file, s.stage.frame, o.info); t.err == nil {
		if run(); t.err == nil {
			t.err = t.recorder.Close()
		}
	}
	t.recorder = nil
	return errors.Join(t.err, file.Close())
}

// watch moves the recording to another stage's frame.
func (t *tape) watch(frame *sync.Frame) error {
	switch {
	case t.recorder != nil:
		return t.recorder.Watch(frame)
	case t.player != nil:
		return t.player.Watch(frame)
	}
	return nil
}

// record writes the frame that is about to run. After a failure the game goes on, and the run fails when it ends.
func (s *session) record(frame replay.Frame) {
	t := &s.tape
	if t.frame = frame; t.recorder == nil || t.err != nil {
		return
	}
	if t.err = t.recorder.Record(&t.frame); t.err != nil {
		s.problems.warn(fmt.Errorf("-record has stopped, and the file ends here: %w", t.err))
	}
}

// nextRecorded returns false at the end, or at a difference.
func (s *session) nextRecorded() (*replay.Frame, bool) {
	frame, err := s.tape.player.Next()
	if err != nil && !errors.Is(err, io.EOF) {
		s.tape.err = err
	}
	return frame, err == nil
}
