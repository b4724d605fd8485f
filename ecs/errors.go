package ecs

import (
	"cmp"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
)

// FieldError says that a component holds a value that cannot be used.
type FieldError struct {
	Entity    Entity
	Name      string // the entity's name, if it has one
	Component string
	Field     string
	Value     any
	Want      string // completes "it must ...", such as "be 0 or more"
}

// Error returns, for example, `entity 41 "crate": Collider.Friction is -1; it must be 0 or more`.
func (e *FieldError) Error() string {
	return fmt.Sprintf("%s: %s.%s is %v; it must %s", describe(e.Entity, e.Name), e.Component, e.Field, e.Value, e.Want)
}

// PanicError is a panic in user code that was caught, so that the frame could go on.
type PanicError struct {
	In    string // what was running
	Value any    // what it panicked with
	Stack []byte
}

// newPanicError wraps a recovered value. Call it from the deferred function, so
// that the stack still shows where the panic began.
func newPanicError(in string, value any) *PanicError { return &PanicError{in, value, debug.Stack()} }

// Error names what panicked and why, without the stack.
func (e *PanicError) Error() string { return fmt.Sprintf("%s panicked: %v", e.In, e.Value) }

// Unwrap returns the panic's value if that is an error.
func (e *PanicError) Unwrap() error {
	err, _ := e.Value.(error)
	return err
}

// maxReports bounds the errors kept between two deliveries.
const maxReports = 1024

type errorLog struct {
	mutex    sync.Mutex
	reported []report
	dropped  int
	handler  func(error)
	watchers []func(error)
	panicked error       // the handler's first panic since a frame last asked
	parallel atomic.Bool // the world's concurrent flag, for goroutines that may not read that
}

type report struct {
	err      error
	parallel bool
}

// Report records a problem that does not stop the frame, such as an invalid
// component. The error handler gets it at the next [World.Deliver]. Any
// goroutine may call it. Reports from parallel code are sorted by their text, so
// that their order does not depend on the workers. A nil error is ignored.
func (v View) Report(err error) {
	if err == nil {
		return
	}
	log := &v.w.errors
	log.mutex.Lock()
	defer log.mutex.Unlock()
	if len(log.reported) == maxReports {
		log.dropped++
		return
	}
	log.reported = append(log.reported, report{err, log.parallel.Load()})
}

// SetErrorHandler sets the function that gets reported errors and the panics of hooks
// and event handlers. By default, and with nil, they go to the default slog logger.
// If the handler panics, that is logged with the error that it was given, and the frame's
// Tick returns the panic.
func (w *World) SetErrorHandler(handler func(error)) { w.errors.handler = handler }

func (log *errorLog) handle(err error) {
	for _, watch := range log.watchers {
		watch(err)
	}
	if log.handler == nil {
		slog.Error(err.Error())
		return
	}
	defer func() {
		if value := recover(); value != nil {
			caught := newPanicError("the error handler", value)
			slog.Error(caught.Error(), "given", err)
			if log.panicked == nil {
				log.panicked = caught
			}
		}
	}()
	log.handler(err)
}

func (log *errorLog) deliver() {
	log.mutex.Lock()
	reported, dropped := log.reported, log.dropped
	log.reported, log.dropped = nil, 0
	log.mutex.Unlock()
	sortParallelRuns(reported)
	for _, r := range reported {
		log.handle(r.err)
	}
	if dropped > 0 {
		log.handle(fmt.Errorf("%d more errors were reported at the same time", dropped))
	}
}

// sortParallelRuns orders the reports that lie between two from serial code.
func sortParallelRuns(reports []report) {
	for lo, hi := 0, 0; hi <= len(reports); hi++ {
		if hi == len(reports) || !reports[hi].parallel {
			slices.SortFunc(reports[lo:hi], func(a, b report) int { return cmp.Compare(fmt.Sprint(a.err), fmt.Sprint(b.err)) })
			lo = hi + 1
		}
	}
}
