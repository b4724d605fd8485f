package render

import (
	"context"
	"image"
	"io"
	"io/fs"
	"runtime"
	"slices"
	"sync"
)

// maxArrivingBytes is after how many bytes of decoded files a frame leaves the rest to the next, to spread the uploads.
const maxArrivingBytes = 16 << 20

// textureLoader decodes files in the background. Its goroutines share nothing with the frame
// but their file system and their result, and each ends with its file.
type textureLoader struct {
	jobs    []*decodeJob
	slots   chan struct{} // one for each file being decoded
	running sync.WaitGroup
}

// decodeJob is wanted for as long as it is its texture's job.
type decodeJob struct {
	texture *texture
	cancel  context.CancelFunc
	result  chan decodeResult
}

type decodeResult struct {
	pixels *image.RGBA
	err    error
}

// start gives a texture a new job.
func (l *textureLoader) start(t *texture, files fs.FS, maxSide int) {
	if l.slots == nil {
		l.slots = make(chan struct{}, max(runtime.GOMAXPROCS(0)/2, 1)) // the rest are the frame's
	}
	ctx, cancel := context.WithCancel(context.Background())
	job, name := &decodeJob{t, cancel, make(chan decodeResult, 1)}, t.spellings[0]
	t.cancelJob()
	t.job, l.jobs = job, append(l.jobs, job)
	l.running.Go(func() {
		l.slots <- struct{}{}
		defer func() { <-l.slots }()
		if ctx.Err() == nil {
			pixels, err := readImage(ctx, files, name, maxSide)
			job.result <- decodeResult{pixels, err}
		}
	})
}

func (t *texture) cancelJob() {
	if t.job != nil {
		t.job.cancel()
		t.job = nil
	}
}

// collect hands over results that are ready. It never waits.
func (l *textureLoader) collect(arrive func(*texture, decodeResult)) {
	bytes := 0
	l.jobs = slices.DeleteFunc(l.jobs, func(job *decodeJob) bool {
		if t := job.texture; t.job == job && len(job.result) > 0 && bytes < maxArrivingBytes {
			t.cancelJob()
			arrive(t, <-job.result)
			bytes += t.bytes()
		}
		return job.texture.job != job
	})
}

// close ends all jobs, and waits for their goroutines.
func (l *textureLoader) close() {
	for _, job := range l.jobs {
		job.cancel()
	}
	l.running.Wait()
}

// cancellable stops a decoder at its next read.
type cancellable struct {
	ctx context.Context
	io.Reader
}

func (r cancellable) Read(p []byte) (int, error) {
	if err := r.ctx.Err(); err != nil {
		return 0, err
	}
	return r.Reader.Read(p)
}
