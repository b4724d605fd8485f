package replay

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tandem2d/tandem/sync"
)

var errNotStarted = errors.New("the player has no frame to compare; call Start first")

// Player plays a recording back.
type Player struct {
	log               hashLog
	recorded, playing Info
	stream            *bufio.Reader
	chunk             []byte
	next              Frame
	frames, played    int
	complete          bool
	err               error
}

// Open reads a recording, and checks all of it. One that a crash has left is no error: it plays
// as far as it goes. Every later release opens what this one writes, and a later format is refused.
func Open(file io.Reader) (*Player, error) {
	header := make([]byte, closedAt+1)
	n, err := io.ReadFull(file, header)
	switch known := min(n, len(magic)); {
	case err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, err
	case n == 0:
		return nil, errors.New("the file is empty, and so not a Tandem recording")
	case string(header[:known]) != magic[:known]:
		return nil, errors.New("the file is not a Tandem recording")
	case n < len(header):
		return nil, errors.New("the recording is truncated in its header")
	case header[len(magic)] != version:
		return nil, fmt.Errorf("the recording has format %d, and this build reads format %d; play it with the build that wrote it", header[len(magic)], version)
	}
	packed, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	p := new(Player)
	switch err = p.survey(packed); {
	case err == nil:
		p.complete = true
	case !errors.Is(err, io.ErrUnexpectedEOF):
		return nil, fmt.Errorf("the recording is damaged: %w", err)
	case header[closedAt] != 0 || p.frames == 0:
		return nil, fmt.Errorf("the recording is truncated after %d frames; copy it again", p.frames)
	}
	return p, p.rewind(packed)
}

// rewind reads from the start, up to the first hashes.
func (p *Player) rewind(packed []byte) error {
	stream, err := gzip.NewReader(bytes.NewReader(packed))
	if err == nil {
		p.stream = bufio.NewReader(stream)
		err = p.read(func(chunk []byte) error { return json.Unmarshal(chunk, &p.recorded) })
	}
	return unexpected(err)
}

// survey counts the frames, so that no damage is found in the middle of a run and taken for a desync.
func (p *Player) survey(packed []byte) error {
	err := p.rewind(packed)
	for err == nil {
		if err = unexpected(p.read(checkHashes)); err != nil {
			break
		}
		if err = p.read(p.next.read); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			p.frames++
		}
	}
	return err
}

func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}

func (p *Player) read(use func(chunk []byte) error) (err error) {
	if p.chunk, err = readChunk(p.stream, p.chunk); err != nil {
		return err
	}
	return use(p.chunk)
}

// Info returns what the recording says of its run, from which to build the same world.
func (p *Player) Info() Info { return maps.Clone(p.recorded) }

// Len returns the number of frames, and whether the recorder was closed after them.
func (p *Player) Len() (frames int, complete bool) { return p.frames, p.complete }

// Start begins to compare a frame with the recording. Call it at the point where the game
// called [NewRecorder]. Info describes this run.
func (p *Player) Start(frame *sync.Frame, info Info) error {
	p.playing = describe(frame, info)
	return p.Watch(frame)
}

// Watch moves on to another frame, at the point where the game called [Recorder.Watch].
func (p *Player) Watch(frame *sync.Frame) error {
	switch {
	case p.playing == nil:
		return errNotStarted
	case p.err == nil:
		return p.log.attach(frame)
	}
	return nil // the recording has ended, so there is nothing more to compare
}

// Next checks what the last frame did, and returns the next one to run, which is valid until
// the next call. The error is [io.EOF] at the end, or else a [*DesyncError], and it stays.
func (p *Player) Next() (*Frame, error) {
	if p.log.frame == nil {
		return nil, errNotStarted
	}
	if p.err == nil && (p.played < p.frames || p.complete) {
		p.err = p.read(p.compare)
	}
	if p.err == nil && p.played == p.frames {
		p.err = io.EOF
	}
	if p.err == nil {
		p.err = p.read(p.next.read)
	}
	if p.err != nil {
		p.log.detach() // the game may play on
		return nil, p.err
	}
	p.played++
	return &p.next, nil
}

func (p *Player) compare(recorded []byte) error {
	hashes, steps := p.log.take()
	for i, hash := range hashes {
		last := i == len(steps)
		if hash == word(recorded, i) && last == (8*(i+1) == len(recorded)) {
			continue
		}
		d := &DesyncError{Played: p.played, Step: p.log.mirror.time.Peek().Steps, between: last}
		if !last {
			d.Step = steps[i]
		}
		for _, key := range slices.Sorted(maps.Keys(p.playing)) {
			if was, given := p.recorded[key]; !given {
				d.Changes = append(d.Changes, fmt.Sprintf("%s was not given, and is %q", key, p.playing[key]))
			} else if was != p.playing[key] {
				d.Changes = append(d.Changes, fmt.Sprintf("%s was %q, and is %q", key, was, p.playing[key]))
			}
		}
		return d
	}
	return nil
}

// DesyncError is the error of a run that differs from its recording.
type DesyncError struct {
	// Step is the first that differs, or that follows a difference. It is Time.Steps while that runs.
	Step uint64
	// Played is how many frames had been played, the last of which made the difference.
	Played int
	// Changes says how the [Info] of the two runs differs.
	Changes []string

	between bool
}

// Error says where the runs part, and what is known to differ.
func (d *DesyncError) Error() string {
	where := fmt.Sprintf("at step %d, in frame %d", d.Step, d.Played-1)
	if d.Played == 0 {
		where = fmt.Sprintf("before step %d, as the world is at the start", d.Step)
	} else if d.between {
		where = fmt.Sprintf("before step %d, at the end of frame %d", d.Step, d.Played-1)
	}
	why := "the build, the backend and the scene are not known to differ, so look for a read of the clock, of a global random source or of a map's order"
	if len(d.Changes) > 0 {
		why = strings.Join(d.Changes, "; ")
	}
	return "the run first differs from the recording " + where + ": " + why
}

// Unwrap returns [sync.ErrDesync].
func (*DesyncError) Unwrap() error { return sync.ErrDesync }
