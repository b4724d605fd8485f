package ecs_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/internal/plumbing"
)

// Two peers play the same frames. One of them also plays others in between, and goes back.

type (
	route struct {
		Stops []int
		Seen  map[int]int
	}
	score struct {
		Points []int
		Leader ecs.Entity
	}
	latecomer struct{ N int } // a resource that some frame is the first to ask for
	chime     struct{ N int }
	parcel    struct{ Items []int }
)

// memory is a resource that holds what a game would keep in scripts and closures.
type memory struct {
	Subscriptions []*ecs.Subscription
	Inboxes       []*ecs.Inbox[parcel]
	Spawner       *ecs.Spawner
	Readers       int // how many of the peer's simulation readers are in play
}

// announced types have hooks, whose order shows that in which the types were met.
type announced[T any] struct{ N int }

func (announced[T]) Declare(t *ecs.Type) {
	log := ecs.WriteResource[diary](t.World())
	t.OnAdded(func(e ecs.Entity) { log.note("added", t, e) })
	t.OnRemoved(func(e ecs.Entity) { log.note("removed", t, e) })
}

// diary is all that a peer has noticed in a frame.
type diary struct {
	ecs.Wiring
	lines []string
}

func (d *diary) note(what ...any) { d.lines = append(d.lines, fmt.Sprintln(what...)) }

type peer struct {
	w       *ecs.World
	diary   *diary
	state   *memory
	all     *ecs.Query
	scope   ecs.Scope
	readers []*ecs.Changes
	inbox   *ecs.Inbox[chime]
	queue   *ecs.Commands
	batches []int // how many entities are spawned at once
}

const queryKinds = 5

// queryOf returns a query, and the types that its reader watches.
func queryOf(s ecs.Scope, w *ecs.World, kind int) (q *ecs.Query, watched []*ecs.Type) {
	q = ecs.NewQuery(s)
	switch kind % queryKinds {
	case 0:
		ecs.Read[alpha](q)
		return q, []*ecs.Type{ecs.TypeOf[alpha](w)}
	case 1:
		ecs.WithEnabled[alpha](q)
		ecs.Read[beta](q.Optional())
		ecs.Without[gamma](q)
		return q, []*ecs.Type{ecs.TypeOf[beta](w)}
	case 2:
		q.IncludeInactive()
		ecs.Read[route](q)
		return q, []*ecs.Type{ecs.TypeOf[route](w)}
	case 3:
		q.IncludeInactive()
		ecs.Read[ecs.HasParent](q)
		return q, []*ecs.Type{ecs.TypeOf[ecs.HasParent](w)}
	}
	q.WithTag("a")
	return q, nil
}

func newPeer(batches []int) *peer {
	w := ecs.NewWorld()
	p := &peer{w: w, diary: ecs.WriteResource[diary](w), state: ecs.WriteResource[memory](w), all: ecs.NewQuery(w), batches: batches}
	p.all.IncludeInactive()
	p.scope, _, p.queue = internals(w).NewAccess()
	p.inbox = ecs.NewInbox[chime](p.scope)
	p.read(0) // the other readers are made on the way
	internals(w).Begin()
	return p
}

func internals(w *ecs.World) plumbing.World[ecs.Scope, ecs.Commands, ecs.Changes, ecs.Entity] {
	return ecs.Internals(plumbing.Key{}, w)
}

// play runs a frame that follows from the seed and the world alone, and returns what the peer noticed.
func (p *peer) play(seed uint64) []string {
	random := rand.New(rand.NewPCG(seed, 0))
	p.diary.lines = nil
	for range random.IntN(12) {
		if random.IntN(8) > 0 {
			p.act(random)
			continue
		}
		p.w.Defer(func() {
			for range 4 {
				p.act(random)
			}
		})
	}
	return p.diary.lines
}

func (p *peer) pick(random *rand.Rand) ecs.Entity {
	skip := random.IntN(p.all.Count() + 1)
	for batch := range p.all.Batches() {
		if skip < batch.Len() {
			return batch.Entities()[skip]
		}
		skip -= batch.Len()
	}
	return ecs.Entity{}
}

func someComponents(n int) []any {
	return []any{
		alpha{n}, beta{strconv.Itoa(n)}, gamma{[5]int{4: n}}, route{[]int{n}, map[int]int{}}, ecs.Name(strconv.Itoa(n % 3)),
		marker[int]{}, announced[int]{n}, announced[bool]{n},
	}
}

func (p *peer) act(random *rand.Rand) {
	w, e, n, on := p.w, p.pick(random), random.IntN(100), random.IntN(2) == 0
	components := someComponents(n)
	random.Shuffle(len(components), func(i, j int) { components[i], components[j] = components[j], components[i] })
	one, tag := components[0], []string{"a", "b"}[n%2]
	switch random.IntN(18) {
	case 0, 1:
		w.Spawn(components[:random.IntN(4)]...)
	case 2:
		if on || p.state.Spawner == nil {
			p.state.Spawner = ecs.NewSpawner(w, someComponents(n)[:1+n%2]...)
		}
		p.state.Spawner.SpawnMany(p.batches[n%len(p.batches)], nil)
	case 3:
		typeOfValue(w, one).Set(e, one)
	case 4:
		typeOfValue(w, one).Remove(e)
	case 5:
		typeOfValue(w, someComponents(n)[n%2]).SetEnabled(e, on)
	case 6:
		w.SetActive(e, on)
	case 7:
		switch {
		case n < 10:
			w.ClearTags(e)
		case n < 40:
			w.RemoveTag(e, tag)
		default:
			w.AddTag(e, tag)
		}
	case 8:
		_ = w.SetParent(e, p.pick(random))
	case 9:
		w.Destroy(e)
	case 10:
		for e := range p.all.Entities() {
			if r := ecs.Write[route](w); r.Has(e) && random.IntN(2) == 0 {
				r.Edit(e).Stops[0]++
				r.Edit(e).Stops, r.Edit(e).Seen[n%4] = append(r.Edit(e).Stops, n), n
			}
		}
	case 11:
		p.changeMany(random, n)
	case 12, 13:
		p.communicate(random, e, n)
	case 14:
		s := ecs.WriteResource[score](w)
		if s.Points, s.Leader = append(s.Points, n), e; on {
			s.Points[0]++
			ecs.WriteResource[latecomer](w).N += n
		}
	default:
		p.read(n)
	}
}

func (p *peer) changeMany(random *rand.Rand, n int) {
	q, _ := queryOf(p.w, p.w, n)
	if n < 10 { // the first such query gives the tag a flag
		q.WithTag("b")
	}
	switch random.IntN(6) {
	case 0:
		ecs.Component[beta](p.w).AddAll(q, beta{"all"})
	case 1:
		ecs.Component[beta](p.w).RemoveAll(q)
	case 2:
		p.w.DestroyAll(q)
	case 3:
		for e := range q.Entities() {
			if random.IntN(8) > 0 {
				p.w.Destroy(e)
			}
		}
	default:
		for batch := range q.Batches() {
			for i, values := 0, ecs.Write[alpha](p.w).Of(batch); i < len(values); i += 2 {
				values[i].N++
			}
		}
	}
}

func (p *peer) communicate(random *rand.Rand, e ecs.Entity, n int) {
	w, s := p.w, p.state
	switch random.IntN(12) {
	case 0:
		s.Subscriptions = append(s.Subscriptions, ecs.Subscribe(w, func(to ecs.Entity, event chime) { p.diary.note(n, to, event) }))
	case 1:
		s.Subscriptions = append(s.Subscriptions, ecs.SubscribeTo(w, e, func(event parcel) {
			event.Items[0]++
			p.diary.note(n, event)
		}))
	case 2:
		s.Subscriptions = append(s.Subscriptions, ecs.TypeOf[beta](w).OnAdded(func(e ecs.Entity) { p.diary.note(n, "hook", e) }))
	case 3:
		if len(s.Subscriptions) > 0 {
			s.Subscriptions[n%len(s.Subscriptions)].Cancel()
		}
	case 4:
		s.Inboxes = append(s.Inboxes, ecs.NewInbox[parcel](w))
	case 5:
		if len(s.Inboxes) > 0 {
			s.Inboxes[n%len(s.Inboxes)].Close()
		}
	case 6:
		ecs.QueueSend(p.queue.Fork(), e, chime{n})
		ecs.QueueSet(p.queue, e, alpha{n})
	case 7, 8:
		for e := range p.all.Entities() {
			if e.Serial() < 20 {
				ecs.SenderOf[parcel](w).SendTo(e, parcel{[]int{n}})
			}
		}
		ecs.SenderOf[chime](w).Send(chime{n})
	default:
		p.queue.Apply(w)
		w.Deliver()
	}
}

// read takes some of what waits in a reader and the inboxes.
func (p *peer) read(n int) {
	if p.state.Readers <= n%queryKinds {
		if p.state.Readers++; len(p.readers) < p.state.Readers {
			q, _ := queryOf(p.scope, p.w, len(p.readers))
			p.readers = append(p.readers, q.Changes())
		}
	}
	reader := p.readers[n%p.state.Readers]
	p.diary.note(p.readers[0].Pending())
	for change, batch := range reader.Drain() {
		if p.diary.note(change, digest(batch.Entities())); n > 80 {
			break
		}
	}
	for to, event := range p.inbox.Read() {
		if p.diary.note(to, event); n%2 == 0 {
			break
		}
	}
	for _, inbox := range p.state.Inboxes {
		for to, event := range inbox.Read() {
			if p.diary.note(to, event, inbox.Len()); n%2 == 0 {
				break
			}
		}
	}
}

func digest(entities []ecs.Entity) (sum uint64) {
	for _, e := range entities {
		sum = sum*1_000_003 + e.Serial()<<20 + uint64(e.Index())
	}
	return sum
}

// describe lists all that can be seen of the world, in the order of storage. Of a long batch it gives the ends.
func (p *peer) describe() []string {
	w, d := p.w, diary{}
	d.note(w.Len(), *ecs.WriteResource[score](w), w.FindAll("1"), w.Find("2"), w.FindTagged("a"), w.FindTagged("b"), p.inbox.Len(),
		ecs.SenderOf[parcel](w).HasListeners(), ecs.SenderOf[chime](w).HasListeners())
	for resource := range internals(w).Browser().Resources() {
		if late, is := resource.Addr().Interface().(*latecomer); is && late.N != 0 {
			d.note(*late)
		}
	}
	for _, s := range p.state.Subscriptions {
		d.note(s.Canceled())
	}
	for batch := range p.all.Batches() {
		d.note("batch", digest(batch.Entities()))
		for i, e := range batch.Entities() {
			if i < 10 || i >= batch.Len()-10 {
				d.note(e, w.Active(e), w.Tags(e), w.Parent(e), slices.Collect(w.Children(e)), valuesOf(e, slices.Collect(w.Types(e))))
			}
		}
	}
	return d.lines
}

func valuesOf(e ecs.Entity, types []*ecs.Type) string {
	var text strings.Builder
	for _, t := range types {
		fmt.Fprint(&text, t, t.Get(e), t.Enabled(e))
		if t.String() == "HasParent" {
			fmt.Fprint(&text, t.World().Parent(e))
		}
	}
	return text.String()
}

// mirror holds what its reader has told it.
type mirror struct {
	query   *ecs.Query
	changes *ecs.Changes
	watched []*ecs.Type
	copies  map[ecs.Entity]string
}

func newMirror(w *ecs.World, kind int) *mirror {
	q, watched := queryOf(w, w, kind)
	return &mirror{q, q.Changes(), watched, map[ecs.Entity]string{}}
}

// follow drains the reader and compares the mirror with the world. If net, nothing may be reported that did not differ.
func (m *mirror) follow(t rapid.TB, net bool) {
	for change, batch := range m.changes.Drain() {
		for _, e := range batch.Entities() {
			old, known := m.copies[e]
			if known == (change == ecs.Added) {
				t.Fatalf("%v was %v, and known is %v", e, change, known)
			}
			if delete(m.copies, e); change != ecs.Removed {
				m.copies[e] = valuesOf(e, m.watched)
			}
			// A route that is replaced by an equal one has other pointers.
			if net && change == ecs.Changed && old == m.copies[e] && !strings.HasPrefix(old, "route") {
				t.Fatalf("%v was reported as changed, and is still %s", e, old)
			}
		}
	}
	if len(m.copies) != m.query.Count() {
		t.Fatalf("the mirror holds %d entities of %d", len(m.copies), m.query.Count())
	}
	for e := range m.query.Entities() {
		if now := valuesOf(e, m.watched); m.copies[e] != now {
			t.Fatalf("the mirror holds %s for %v, which is %s", m.copies[e], e, now)
		}
	}
}

func sameLines(t rapid.TB, what string, got, wanted []string) {
	for i := range max(len(got), len(wanted)) {
		if a, b := got[i:min(i+1, len(got))], wanted[i:min(i+1, len(wanted))]; !slices.Equal(a, b) {
			t.Fatalf("%s: line %d is\n%q, want\n%q", what, i, a, b)
		}
	}
}

// playAndGoBack has one peer play and take back frames at random, and then another play only those that stood.
func playAndGoBack(t rapid.TB, choose func(n int) int, batches []int, mirrored bool) {
	type frame struct {
		seed           uint64
		noticed, world []string
	}
	var frames []frame
	p, depth := newPeer(batches), 1+choose(6)
	var mirrors []*mirror
	for kind := 0; mirrored && kind < queryKinds; kind++ {
		mirrors = append(mirrors, newMirror(p.w, kind))
	}
	auditor, hasher := internals(p.w).NewAuditor(), internals(p.w).NewHasher()
	play := func() {
		seed := uint64(choose(1<<20)<<8 + len(frames))
		frames = append(frames, frame{seed, p.play(seed), p.describe()})
		for range []int{1, 1, 1, 600}[choose(4)] {
			p.w.Trim()
		}
	}
	for range 1 + choose(4) {
		play()
	}
	past, states := internals(p.w).NewHistory(depth), 1
	past.Save()
	for range 25 {
		if choose(20) == 19 {
			past.Close()
			past, states = internals(p.w).NewHistory(depth), 1
			past.Save()
		}
		play()
		if choose(5) < 4 {
			past.Save()
			if states = min(states+1, depth); choose(3) < 2 {
				continue
			}
		} else {
			frames = frames[:len(frames)-1]
		}
		drained := choose(2) == 0
		for i := 0; drained && i < len(mirrors); i++ {
			mirrors[i].follow(t, false)
			hasher.Sum()
		}
		back := choose(states)
		p.diary.lines = nil
		past.Restore(back)
		frames, states = frames[:len(frames)-back], states-back
		sameLines(t, "hooks in a restore", p.diary.lines, nil)
		sameLines(t, "the restored world", p.describe(), frames[len(frames)-1].world)
		if choose(2) == 0 {
			for _, m := range mirrors {
				m.follow(t, drained)
			}
			if err := auditor.Check(); err != nil {
				t.Fatal(err)
			}
		}
	}
	straight := newPeer(batches)
	for i, f := range frames {
		sameLines(t, fmt.Sprint("noticed in frame ", i), f.noticed, straight.play(f.seed))
		sameLines(t, fmt.Sprint("the world after frame ", i), f.world, straight.describe())
	}
	if got, wanted := hasher.Sum(), internals(straight.w).NewHasher().Sum(); got != wanted {
		t.Fatalf("the hash is %x, want %x", got, wanted)
	}
}

func TestAWorldThatWentBackAgreesWithOneThatNeverDid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		playAndGoBack(t, func(n int) int { return rapid.IntRange(0, n-1).Draw(t, "choice") }, []int{2, 3, 70}, true)
	})
}

func TestGoingBackKeepsTheOrderOfFullAndBulkTables(t *testing.T) {
	for seed := range uint64(2) {
		playAndGoBack(t, rand.New(rand.NewPCG(seed, 1)).IntN, []int{5000, 8200, 1, 9000}, false)
	}
}
