package oto_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/tandem2d/tandem/bridge/audio/driver"
	"github.com/tandem2d/tandem/bridge/audio/oto"
)

const folderVariable = "TANDEM_OTO_TEST_FOLDER"

var hum = &driver.Sound{Rate: 8000, Channels: 1, Frames: 1, Samples: []float32{0.5}}

// inOwnProcess returns a folder in a process that runs this test alone, since oto opens a device once.
// There PulseAudio has no server, and ALSA the configuration that alsa returns. In the first process it returns "".
func inOwnProcess(t *testing.T, alsa func(folder string) string) string {
	t.Helper()
	if folder := os.Getenv(folderVariable); folder != "" {
		return folder
	}
	folder := t.TempDir()
	config := filepath.Join(folder, "alsa.conf")
	if err := os.WriteFile(config, []byte(alsa(folder)), 0o600); err != nil {
		t.Fatal(err)
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=5m")
	child.Env = append(os.Environ(), folderVariable+"="+folder, "ALSA_CONFIG_PATH="+config, "PULSE_SERVER=unix:"+filepath.Join(folder, "none"))
	if out, err := child.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
	return ""
}

func TestWithNoDeviceOneBackendSaysSoOnce(t *testing.T) {
	if inOwnProcess(t, func(string) string { return "" }) == "" {
		return
	}
	first, start := oto.New(), &driver.Batch{Start: []driver.Voice{{ID: 1, Sound: hum, Pitch: 1}}}
	for range 1000 { // a game without sound has nothing to be told
		if err := first.Apply(&driver.Batch{}); err != nil {
			t.Fatal(err)
		}
		runtime.Gosched()
	}
	err := first.Apply(start)
	for ; err == nil; err = first.Apply(&driver.Batch{}) {
		runtime.Gosched()
	}
	if !errors.Is(err, driver.ErrNoDevice) {
		t.Errorf("the error is %v", err)
	}
	second := oto.New()
	if err := errors.Join(first.Apply(start), first.Close(), second.Apply(start), second.Close()); err != nil {
		t.Error(err)
	}
}

func TestOneBackendAfterAnotherReachesTheDevice(t *testing.T) {
	folder := inOwnProcess(t, func(folder string) string {
		if err := syscall.Mkfifo(filepath.Join(folder, "speaker"), 0o600); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf(`pcm.default { type file; slave.pcm { type null }; format raw; file "%s/speaker" }`, folder)
	})
	if folder == "" {
		return
	}
	speaker, err := os.OpenFile(filepath.Join(folder, "speaker"), os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, left := range []float32{1, 0.25} {
		backend := oto.New()
		batch := driver.Batch{Start: []driver.Voice{{ID: 1, Sound: hum, Loop: true, Pitch: 1, Left: left, Right: 0.5}}}
		// Each is heard alone in the end, so the one before has faded out.
		for frame := [2]float32{}; frame != [2]float32{left / 2, 0.25}; batch.Start = nil {
			if err := errors.Join(backend.Apply(&batch), binary.Read(speaker, binary.LittleEndian, &frame)); err != nil {
				t.Fatal(err)
			}
		}
		if err := backend.Close(); err != nil {
			t.Error(err)
		}
	}
}
