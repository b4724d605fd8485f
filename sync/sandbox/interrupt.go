package sandbox

import (
	"context"
	"log"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// grace is how long the sandbox may go on after a second interrupt. Dying at once
// would lose the save to a double tap, or to a tool that signals both the process
// and its group, as timeout(1) does.
var grace = 3 * time.Second // tests change it

// untilInterrupted returns a context that ends at the first Ctrl-C, SIGTERM or SIGHUP.
// A second one ends the process, unless stop is called within the grace.
func untilInterrupted(log *log.Logger) (ctx context.Context, stop func()) {
	signals, stopped := make(chan os.Signal, 2), make(chan struct{})
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	notifyOfHangups(signals)
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		if !arrives(signals, stopped) {
			return
		}
		cancel()
		if !arrives(signals, stopped) {
			return
		}
		log.Printf("finishing; it gives up in %v", grace)
		if arrives(time.After(grace), stopped) {
			log.Print("gave up before the end")
			os.Exit(exitFailure)
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		close(stopped)
	}
}

func arrives[T any](event <-chan T, stopped <-chan struct{}) bool {
	select {
	case <-event:
		return true
	case <-stopped:
		return false
	}
}
