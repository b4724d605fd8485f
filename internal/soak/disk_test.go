//go:build cgo

package soak_test

import (
	"bytes"
	"io/fs"
	"runtime"
	"sync"
	"testing/fstest"
)

// disk holds the game's images and sounds. It keeps other goroutines waiting until it is
// told to let them read, so the game and not the scheduler decides when a file arrives.
type disk struct {
	gate   sync.RWMutex // locked while they must wait
	opened func(name string)
	owner  string // the game's goroutine

	mutex sync.Mutex
	files fstest.MapFS
}

// newDisk calls opened for each file that a frame waits for.
func newDisk(opened func(name string)) *disk {
	d := &disk{opened: opened, owner: goroutine(), files: fstest.MapFS{}}
	d.gate.Lock()
	return d
}

// write removes the file if data is nil.
func (d *disk) write(name string, data []byte) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if delete(d.files, name); data != nil {
		d.files[name] = &fstest.MapFile{Data: data}
	}
}

// Stat comes before any Open, and is the only call for a missing file.
func (d *disk) Stat(name string) (fs.FileInfo, error) {
	if goroutine() != d.owner {
		d.gate.RLock()
		defer d.gate.RUnlock()
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.files.Stat(name)
}

func (d *disk) Open(name string) (fs.File, error) {
	if goroutine() == d.owner {
		d.opened(name)
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.files.Open(name)
}

// goroutine returns the caller's number, which only the heading of its stack tells.
func goroutine() string {
	var heading [32]byte
	return string(bytes.Fields(heading[:runtime.Stack(heading[:], false)])[1])
}
