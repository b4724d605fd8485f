package inspector

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/script"
	"github.com/tandem2d/tandem/internal/plumbing"
	"github.com/tandem2d/tandem/internal/storage"
)

// A frame's share of a search, in comparisons.
const (
	firstPassWork = 1 << 16
	laterPassWork = 1 << 13 // these only follow what has changed
	recheckWork   = 1 << 13 // of results that turn out to match no more
)

// search lists the entities that match a text, in order of index. It sweeps round the
// indices, a part in each frame, and checks each result again as it is listed.
type search struct {
	world   *ecs.World
	browser plumbing.Browser[ecs.Entity]
	types   *typeTable

	text     string
	terms    []term // all of which must match
	found    storage.Bits
	count    int  // of found
	next     int  // index
	complete bool // the sweep has been round once

	cost, rechecked int // of testing one entity, and spent on stale results in this frame
}

// term is a word of a search, and where to look for it.
type term struct {
	word           string // in lower case
	inName, inType bool
	serial         uint64
	types          []*ecs.Type // whose titles have the word
}

// start searches for words such as "crate", "name:crate", "has:body" and "#41".
func (s *search) start(text string) {
	s.text, s.terms, s.found, s.count, s.next, s.complete = text, nil, nil, 0, 0, false
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		t := term{word: word, inName: true, inType: true}
		t.serial, _ = strconv.ParseUint(strings.TrimPrefix(word, "#"), 10, 64)
		if rest, ok := strings.CutPrefix(word, "name:"); ok {
			t = term{word: rest, inName: true}
		} else if rest, ok := strings.CutPrefix(word, "has:"); ok {
			t = term{word: rest, inType: true}
		} else if t.serial != 0 && word[0] == '#' {
			t = term{serial: t.serial}
		}
		s.terms = append(s.terms, t)
	}
	s.findTypes()
}

func (s *search) findTypes() {
	const perTerm = 4 // looking at the name and the scripts
	s.cost = 0
	for i := range s.terms {
		t := &s.terms[i]
		t.types = t.types[:0]
		for _, c := range s.types.all() {
			if t.inType && containsFold(c.title, t.word) {
				t.types = append(t.types, c.Type)
			}
		}
		s.cost += perTerm + len(t.types)
	}
}

// advance does one frame's share.
func (s *search) advance() {
	s.findTypes()
	s.rechecked = 0
	work := firstPassWork
	if s.complete {
		work = laterPassWork
	}
	end := max(s.browser.Seek(indexBeside(ecs.Entity{}, backwards), backwards).Index()+1, 64*len(s.found))
	for ; work > 0 && s.next < end; s.next, work = s.next+1, work-1 {
		if e, _ := s.test(s.next); !e.IsZero() {
			work -= s.cost
		}
	}
	if s.next >= end {
		s.next, s.complete = 0, true
	}
}

// test brings an index's place among the results up to date.
func (s *search) test(index int) (e ecs.Entity, matches bool) {
	e = s.browser.At(index)
	matches = !e.IsZero() && !slices.ContainsFunc(s.terms, func(t term) bool { return !t.matches(s.world, e) })
	switch changed := s.found.Put(index, matches); {
	case changed && matches:
		s.count++
	case changed:
		s.count--
	}
	return e, matches
}

func (t *term) matches(w *ecs.World, e ecs.Entity) bool {
	if e.Serial() == t.serial || t.inName && containsFold(w.Name(e), t.word) ||
		slices.ContainsFunc(t.types, func(typ *ecs.Type) bool { return typ.Has(e) }) {
		return true
	}
	return t.inType && slices.ContainsFunc(scriptsOf(w, e), func(one script.Script) bool { return containsFold(one.Class, t.word) })
}

func (s *search) beside(e ecs.Entity, step int) ecs.Entity { return s.seek(indexBeside(e, step), step) }

func (s *search) standIn(e ecs.Entity) ecs.Entity {
	s.test(e.Index())
	if next := s.seek(e.Index(), forwards); !next.IsZero() {
		return next
	}
	return s.seek(e.Index(), backwards)
}

// seek gives up for this frame if very many results have gone at once.
func (s *search) seek(index, step int) ecs.Entity {
	for {
		if index = s.found.Seek(index, step, nil); index < 0 {
			return ecs.Entity{}
		}
		if e, matches := s.test(index); matches {
			return e
		}
		if s.rechecked += s.cost; s.rechecked > recheckWork {
			return ecs.Entity{}
		}
	}
}

// containsFold reports whether text has a word that is given in lower case. It allocates nothing.
func containsFold(text, word string) bool {
	for start := range text {
		rest := word
		for _, r := range text[start:] {
			wanted, size := utf8.DecodeRuneInString(rest)
			if size == 0 || unicode.ToLower(r) != wanted {
				break
			}
			rest = rest[size:]
		}
		if rest == "" {
			return true
		}
	}
	return word == ""
}
