package storage

import (
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestIDsComeLowestFirst(t *testing.T) {
	var ids IDs
	var free []int // sorted, and below end
	end, random := 0, rand.New(rand.NewPCG(1, 2))
	takes := [...]func(int) (uint32, int){ids.TakeRun, func(int) (uint32, int) { return ids.Take(), 1 }}
	for round := range 40 {
		for n := random.IntN(6000); n > 0; {
			first, count := takes[round%2](n)
			for id := int(first); id < int(first)+count; id, n = id+1, n-1 {
				if len(free) == 0 {
					free, end = append(free, end), end+1
				}
				if id != free[0] {
					t.Fatalf("got id %d, want %d", id, free[0])
				}
				free = free[1:]
			}
		}
		for id := max(end-random.IntN(6000), 0); id < end; id += 1 + round%3*random.IntN(20) {
			at, freed := slices.BinarySearch(free, id)
			if freed == ids.Has(uint32(id)) {
				t.Fatalf("id %d is free: %v, and Has says otherwise", id, freed)
			}
			if !freed {
				ids.Free(uint32(id))
				free = slices.Insert(free, at, id)
			}
		}
		for len(free) > 0 && free[len(free)-1] == end-1 {
			free, end = free[:len(free)-1], end-1
		}
		if ids.Len() != end-len(free) || ids.End() != end {
			t.Fatalf("%d ids end at %d, want %d that end at %d", ids.Len(), ids.End(), end-len(free), end)
		}
	}
}

func TestArrayGivesBackOnlyPagesThatStayBlank(t *testing.T) {
	const live, busy, blank = 10 * PageLen, 11 * PageLen, 12 * PageLen
	var a Array[int]
	*a.Make(live + 7) = 1
	*a.Make(blank) = 1
	for range 2 * Patience {
		a.Trim()
	}
	*a.At(blank) = 0
	page := a.Make(busy)
	for frame := range 2 * Patience {
		if a.Trim(); frame%100 == 0 && a.Make(busy) != page {
			t.Fatalf("in frame %d a page in use was given back", frame)
		}
		if frame < Patience && a.At(blank) == nil {
			t.Fatalf("a page was given back after only %d frames", frame)
		}
	}
	if a.Get(live+7) != 1 || a.At(blank) != nil || a.Cap() != 2*PageLen {
		t.Errorf("it holds %d elements, want the live page and the busy one", a.Cap())
	}
}

func TestGaugeWaitsOutASwing(t *testing.T) {
	var g Gauge
	var ebbs []int
	for frame := range 3000 {
		if g.Note(10); frame <= 1000 && frame%200 == 0 {
			g.Note(100_000)
		}
		if g.Ebbed() {
			ebbs = append(ebbs, frame)
		}
	}
	if want := []int{1000 + Patience}; !slices.Equal(ebbs, want) {
		t.Errorf("it ebbed in frames %v, want %v", ebbs, want)
	}
}

type meter struct{ capacity, copied, allocations int }

func (m *meter) Allocate(capacity int) { m.capacity, m.allocations = capacity, m.allocations+1 }
func (m *meter) Copy(lo, hi int)       { m.copied += hi - lo }
func (m *meter) Swap()                 {}

func TestResizerNeverCopiesMuchInOneFrame(t *testing.T) {
	const rowBytes, added, most = 96, 200, 1 << 20
	var m meter
	r, rows := Resizer{RowBytes: rowBytes, OnDevice: true}, 0
	frame := func(n int) {
		m.copied = 0
		if r.Resize(&m, rows, n); m.copied*rowBytes > most || r.Room() < n {
			t.Fatalf("from %d rows to %d it copied %d, and has room for %d", rows, n, m.copied, r.Room())
		}
		rows = n
	}
	for frame(500_000); rows < 2_000_000; {
		frame(rows + added)
	}
	for range 200 {
		frame(100_000)
	}
	if r.Room() > 120_000 || m.capacity != r.Room() || m.allocations > 7 {
		t.Errorf("after %d allocations it has room for %d rows", m.allocations, r.Room())
	}
}

// block is a buffer whose copies panic if they pass the end of either memory.
type block struct{ rows, next []int }

func (b *block) Allocate(capacity int) { b.next = make([]int, capacity) }
func (b *block) Copy(lo, hi int)       { copy(b.next[lo:hi], b.rows[lo:hi]) }
func (b *block) Swap()                 { b.rows, b.next = b.next, nil }

func TestResizerGrowsABufferThatIsShrinking(t *testing.T) {
	const many, few = 100_000, 40_000
	var b block
	r := Resizer{RowBytes: 8}
	r.Resize(&b, 0, many)
	b.rows[few-1] = 1
	if r.Resize(&b, len(b.rows), few); b.next == nil {
		t.Fatal("it is not on its way to smaller memory")
	}
	if r.Resize(&b, len(b.rows), many); len(b.rows) < many || b.rows[few-1] != 1 {
		t.Errorf("it has %d rows, and the last that was kept holds %d", len(b.rows), b.rows[few-1])
	}
}

func TestFlatKeepsItsRowsWhileItMoves(t *testing.T) {
	type row [64]int // so that few of them are worth moving in steps
	rapid.Check(t, func(t *rapid.T) {
		var f Flat[row]
		var want []int
		setLen := func(n int) {
			f.SetLen(n)
			want = append(want, make([]int, max(n-len(want), 0))...)[:n]
			f.Reserve(0)
		}
		for step := 1; step < 30; step++ {
			setLen(rapid.SampledFrom([]int{len(want), len(want) + 5, len(want) + 15, len(want) + 15, 700, len(want) * 2 / 5}).Draw(t, "length"))
			for at := step % 9; at < len(want); at += 9 {
				if want[at] = step; at%2 == 0 {
					f.Write(at, []row{{step}})
				} else {
					f.At(uint32(at))[0] = step
					f.Publish(at, 1)
				}
			}
			for at := range want {
				if f.At(uint32(at))[0] != want[at] || f.Rows()[at][0] != want[at] {
					t.Fatalf("row %d holds %d and shows %d, want %d", at, f.At(uint32(at))[0], f.Rows()[at][0], want[at])
				}
			}
		}
	})
}
