//go:build unix

package sandbox

import (
	"os"
	"os/signal"
	"syscall"
)

// notifyOfHangups has a closed terminal end the run like Ctrl-C, unless nohup(1) says
// otherwise. A write to a closed pipe then fails, where it would kill before the save.
func notifyOfHangups(signals chan<- os.Signal) {
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	signal.Ignore(syscall.SIGPIPE)
}
