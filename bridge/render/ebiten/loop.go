package ebiten

import (
	"errors"
	"image"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

// Main calls run and returns its error. Meanwhile it keeps the main thread for Ebitengine, so
// call it from func main, and open a [Window] inside run.
//
// Ebitengine's loop starts with the first window and ends with run. It cannot start again in the same
// process, so a package's tests share one Main, in TestMain. A Main inside another just calls run.
func Main(run func() error) error {
	l := &theLoop
	if l.inMain.Swap(true) {
		return run()
	}
	defer l.inMain.Store(false)
	l.resume, l.paused = make(chan struct{}), make(chan error)
	var err error
	go func() {
		err = run()
		close(l.resume) // not deferred, or main could exit before a panic is printed
	}()
	for range l.resume {
		// Update returns for good only once run has. Any other end is a failure, for which run is waiting.
		ended := ebiten.RunGameWithOptions(l, &ebiten.RunGameOptions{ColorSpace: ebiten.ColorSpaceSRGB})
		if l.ended = ended; ended == nil {
			l.ended = errors.New("the loop has ended, and Ebitengine runs it only once in a process; keep all windows inside one Main")
		}
		if !l.finished {
			l.paused <- l.ended
		}
	}
	return err
}

// theLoop is one for the process, as Ebitengine's is.
var theLoop loop

// loop turns Ebitengine's callbacks inside out. The program has a goroutine of its own, and runs only
// while Update waits for it. So it is always within a frame, where images can be drawn and read.
type loop struct {
	inMain   atomic.Bool
	resume   chan struct{} // to Ebitengine: go on to the next Update. It is closed when the program has returned.
	paused   chan error    // to the program: Update is waiting, or never will again
	finished bool          // the program has returned
	ended    error

	window *Window // the one that is open
	size   image.Point
	scale  float64
	began  time.Time // the present frame
	// picture is what the next Draw shows. If nil, the last one stays.
	picture *ebiten.Image
	probe   texture
}

// next lets Ebitengine finish the frame, or start, and returns within the next.
func (l *loop) next() error {
	if l.ended != nil {
		return l.ended
	}
	l.resume <- struct{}{}
	err := <-l.paused
	l.began = time.Now()
	return err
}

func (l *loop) Update() error {
	l.paused <- nil
	if _, more := <-l.resume; !more {
		l.finished = true
		return ebiten.Termination
	}
	return nil
}

func (l *loop) Draw(screen *ebiten.Image) {
	if l.picture == nil {
		return
	}
	options := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy}
	if from, to := vec(l.picture.Bounds().Size()), vec(screen.Bounds().Size()); from != to {
		options.GeoM.Scale(to.X/from.X, to.Y/from.Y)
		options.Filter = ebiten.FilterLinear
	}
	screen.DrawImage(l.picture, &options)
	l.picture = nil
}

// Layout gives the screen one pixel for each of the display's.
func (l *loop) Layout(width, height int) (int, int) {
	x, y := l.LayoutF(float64(width), float64(height))
	return int(x), int(y)
}

func (l *loop) LayoutF(width, height float64) (float64, float64) {
	if l.scale = 1; ebiten.Monitor() != nil {
		l.scale = ebiten.Monitor().DeviceScaleFactor()
	}
	l.size = image.Pt(max(int(width*l.scale+0.5), 1), max(int(height*l.scale+0.5), 1))
	return float64(l.size.X), float64(l.size.Y)
}

// longestFrame is how long one of Ebitengine's frames lasts under a window that is not running. It is
// over a sixtieth of a second, to which Ebitengine would stretch a shorter one by sleeping.
const longestFrame = 50 * time.Millisecond

// submitted follows each Submit. In a game's own loop it does nothing.
func (l *loop) submitted(b *Backend) {
	switch {
	case l.window == nil:
	case l.window.running:
		l.picture = b.Image()
	default:
		// No end of a frame will send the commands to the device, so they would pile up. Reading a pixel does.
		var pixel [4]byte
		l.probe.grow(image.Pt(1, 1))
		l.probe.image.Clear()
		l.probe.image.ReadPixels(pixel[:])
		// Only the end of a frame frees what was uploaded, though. If it fails, the next call finds l.ended.
		if time.Since(l.began) > longestFrame && l.next() == nil && ebiten.IsWindowBeingClosed() {
			l.window.Stop()
		}
	}
}
