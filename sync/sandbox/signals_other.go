//go:build !unix

package sandbox

import "os"

// notifyOfHangups has nothing to do: on Windows a closed console arrives as SIGTERM.
func notifyOfHangups(chan<- os.Signal) {}
