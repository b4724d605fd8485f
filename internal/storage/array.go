package storage

// PageLen is the number of elements in a page of an [Array].
const PageLen = 1024

// keptPages are never given back, so that a small world allocates only once.
const keptPages = 4

// Array is an endless array of zeros, of which only the pages that were written take
// memory. Elements never move. To give a page back, zero its elements.
type Array[T comparable] struct {
	// Pages has nil for those that take no memory, and never gets shorter. It is for reading.
	Pages     []*[PageLen]T
	recent    []bool // by page: it has been in use since Trim last came by, or was then
	pageCount int    // of those that are not nil
	turn      int    // of Trim
}

// At returns an element, or nil if it is zero for lack of a page.
func (a *Array[T]) At(i uint32) *T {
	if pages, at := a.Pages, uint(i/PageLen); at < uint(len(pages)) && pages[at] != nil {
		return &pages[at][i%PageLen]
	}
	return nil
}

// Get returns a copy of an element.
func (a *Array[T]) Get(i uint32) (value T) {
	if p := a.At(i); p != nil {
		return *p
	}
	return value
}

// Make is At that adds the page if need be.
func (a *Array[T]) Make(i uint32) *T { return &a.page(i / PageLen)[i%PageLen] }

// MakeRun is Make for an element and those after it in its page.
func (a *Array[T]) MakeRun(i uint32) []T { return a.page(i / PageLen)[i%PageLen:] }

func (a *Array[T]) page(at uint32) *[PageLen]T {
	for int(at) >= len(a.Pages) {
		a.Pages, a.recent = append(a.Pages, nil), append(a.recent, false)
	}
	if a.Pages[at] == nil {
		a.Pages[at] = new([PageLen]T)
		a.pageCount++
	}
	a.recent[at] = true
	return a.Pages[at]
}

// Cap returns how many elements take memory.
func (a *Array[T]) Cap() int { return a.pageCount * PageLen }

// Trim gives back pages that have held only zeros, with no call of Make, for a while.
// It looks at each page once in [Patience] calls.
func (a *Array[T]) Trim() {
	a.turn = (a.turn + 1) % Patience
	for at := keptPages + a.turn; at < len(a.Pages); at += Patience {
		if a.Pages[at] == nil {
			continue
		}
		inUse := !blank(a.Pages[at][:])
		if !inUse && !a.recent[at] {
			a.drop(at)
		}
		a.recent[at] = inUse
	}
}

// Truncate gives back at once the pages that lie wholly beyond the first n elements.
func (a *Array[T]) Truncate(n int) {
	for at := (n + PageLen - 1) / PageLen; at < len(a.Pages); at++ {
		if a.Pages[at] != nil {
			a.drop(at)
		}
	}
}

func (a *Array[T]) drop(at int) {
	a.Pages[at] = nil
	a.pageCount--
}

func blank[T comparable](page []T) bool {
	var zero T
	for i := range page {
		if page[i] != zero {
			return false
		}
	}
	return true
}
