package replay

import (
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/tandem2d/tandem/sync"
)

var errClosed = errors.New("the recorder is closed; make another for a new recording")

// Recorder writes a recording.
type Recorder struct {
	log            hashLog
	file           io.Writer
	start          int64 // where in the file it began, or -1 if that cannot be written again
	stream         *gzip.Writer
	chunk, pending []byte
}

// NewRecorder starts a recording of a frame. Call it between frames, once the world is built.
func NewRecorder(file io.Writer, frame *sync.Frame, info Info) (*Recorder, error) {
	r := &Recorder{file: file, start: -1, stream: gzip.NewWriter(file)}
	if seeker, ok := file.(io.Seeker); ok {
		if at, err := seeker.Seek(0, io.SeekCurrent); err == nil { // a pipe cannot
			r.start = at
		}
	}
	described, _ := json.Marshal(describe(frame, info)) // strings always do
	if len(described) > maxChunk {
		return nil, fmt.Errorf("the recording's Info takes %d bytes; it may take %d", len(described), maxChunk)
	}
	if err := r.log.attach(frame); err != nil {
		return nil, err
	}
	_, err := file.Write(append([]byte(magic), version, 0))
	if r.add(described); err == nil {
		err = r.flush()
	}
	if err != nil {
		r.log.detach()
		return nil, err
	}
	return r, nil
}

// Watch moves on to another frame, in a game that makes one for each level.
func (r *Recorder) Watch(frame *sync.Frame) error {
	if !r.log.attached() {
		return errClosed
	}
	return r.log.attach(frame)
}

// Record writes a frame through to the file. Call it before the frame runs, and before
// anything reads its input, so that the frame in which a game crashes is in the recording.
func (r *Recorder) Record(frame *Frame) error {
	if !r.log.attached() {
		return errClosed
	}
	if max(frame.Size.X, frame.Size.Y) > maxSide {
		return fmt.Errorf("cannot record a picture of %v pixels; each side may have %d", frame.Size, maxSide)
	}
	if !validScale(frame.Scale) {
		return fmt.Errorf("cannot record a Scale of %v; it must be from 0 to %d", frame.Scale, maxScale)
	}
	r.addHashes()
	r.add(frame.appendTo(r.chunk[:0]))
	return r.flush()
}

// Close completes the recording, and leaves the file open. A second call does nothing.
func (r *Recorder) Close() error {
	if !r.log.attached() {
		return nil
	}
	r.log.detach()
	r.addHashes()
	if err := r.flush(); err != nil {
		return err
	}
	err := r.stream.Close()
	if file, ok := r.file.(io.WriterAt); ok && err == nil && r.start >= 0 {
		// This only tells a copy that was cut short from the file of a crash, so a file that is
		// open for appending may refuse it.
		_, _ = file.WriteAt([]byte{1}, r.start+int64(closedAt))
	}
	return err
}

func (r *Recorder) addHashes() {
	hashes, _ := r.log.take()
	r.add(appendWords(r.chunk[:0], hashes...))
}

func (r *Recorder) add(chunk []byte) {
	r.chunk, r.pending = chunk, append(binary.AppendUvarint(r.pending, uint64(len(chunk))), chunk...)
}

func (r *Recorder) flush() error {
	_, err := r.stream.Write(r.pending)
	if r.pending = r.pending[:0]; err != nil {
		return err
	}
	return r.stream.Flush()
}
