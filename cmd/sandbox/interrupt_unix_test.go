//go:build unix

package main

import (
	"bufio"
	"os"
	"testing"
)

func TestInterruptExitsCleanlyAndSaves(t *testing.T) {
	saved := tempFile(t, "world.json")
	cmd := process(t, []string{"DISPLAY="}, "-headless", "-scene", dropScene, "-size", "16x9", "-save", saved)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stderr).ReadString('\n')
	wantText(t, line, "until Ctrl-C")
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil {
		t.Fatal(err)
	}
	if at := boxPosition(readWorld(t, saved)); at.X != 2 {
		t.Errorf("the box was saved at %v", at)
	}
}
