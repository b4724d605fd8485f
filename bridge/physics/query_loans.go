package physics

import (
	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/transform"
)

// recentLoans is how many of the latest loans of each type every query looks at
// again. Looking at all would make a loop with a query for each row quadratic.
const recentLoans = 32

// loans keeps a flush from losing writes. A row is marked when write access to it
// is handed out, and a flush uses that mark up, yet the caller of the query may
// still hold the slice or pointer and write through it afterwards. So the marked
// rows are remembered with their values, and those that differ by the end of the
// phase are marked again.
type loans struct {
	books   []loanBook // none until the first query that flushes
	due     ecs.Sender[loansDue]
	onDue   *ecs.Subscription
	awaited bool
}

// loansDue is the event whose delivery tells that the phase is over.
type loansDue struct{}

// loanBook holds the loans of one component type.
type loanBook interface {
	// note adds the rows marked since it last did, and reports whether any are out.
	note() bool
	settle() bool
	close()
}

// note is called before each flush.
func (l *loans) note(w *ecs.World) {
	if l.books == nil {
		l.books = []loanBook{
			loanBookOf[transform.Transform](w), loanBookOf[Body](w), loanBookOf[Velocity](w),
			loanBookOf[GravityScale](w), loanBookOf[Collider](w), loanBookOf[Joint](w), loanBookOf[ConstantForce](w),
		}
		l.due, l.onDue = ecs.SenderOf[loansDue](w), ecs.Subscribe(w, func(ecs.Entity, loansDue) {
			l.awaited = false
			l.settle()
		})
	}
	for _, book := range l.books {
		if book.note() && !l.awaited {
			l.awaited = true
			l.due.Send(loansDue{})
		}
	}
}

// settle ends all loans, and reports whether any had been written since.
func (l *loans) settle() (written bool) {
	for _, book := range l.books {
		written = book.settle() || written
	}
	return written
}

// settleLoans comes before a frame's own push, which may follow a query with no
// delivery in between.
func (b *Bridge) settleLoans() {
	if b.queries.loans.settle() {
		transform.PropagatorOf(b.mirror.world).Run()
	}
}

func (l *loans) close() {
	if l.books == nil {
		return
	}
	l.settle()
	for _, book := range l.books {
		book.close()
	}
	l.onDue.Cancel()
	l.books = nil
}

type typedLoanBook[T comparable] struct {
	rows   ecs.Writer[T]
	marked *ecs.Changes
	out    []loan[T]
}

type loan[T comparable] struct {
	entity ecs.Entity
	value  T
}

func loanBookOf[T comparable](w *ecs.World) loanBook {
	q := ecs.NewQuery(w)
	q.IncludeInactive()
	rows := ecs.Write[T](q)
	return &typedLoanBook[T]{rows: rows, marked: q.Changes()}
}

func (l *typedLoanBook[T]) note() bool {
	l.markWritten(l.out[max(len(l.out)-recentLoans, 0):])
	for change, batch := range l.marked.Drain() {
		if change == ecs.Removed {
			continue
		}
		values := l.rows.Reader.Of(batch)
		for i, e := range batch.Entities() {
			l.out = append(l.out, loan[T]{e, values[i]})
		}
	}
	return len(l.out) > 0
}

// markWritten marks the rows that no longer hold what was noted, and reports
// whether there were any.
func (l *typedLoanBook[T]) markWritten(loans []loan[T]) (written bool) {
	if len(loans) == 0 {
		return false
	}
	l.marked.Mute(func() {
		for i := range loans {
			if now := l.rows.Peek(loans[i].entity); now != nil && *now != loans[i].value {
				loans[i].value, written = *l.rows.Edit(loans[i].entity), true
			}
		}
	})
	return written
}

func (l *typedLoanBook[T]) settle() bool {
	written := l.markWritten(l.out)
	l.out = l.out[:0]
	return written
}

func (l *typedLoanBook[T]) close() { l.marked.Close() }
