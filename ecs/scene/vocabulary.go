package scene

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// vocabulary numbers names, and finds them in any letter case.
type vocabulary struct {
	noun  string // what messages call one of the names
	names []string
	index map[string]int // by spelling, which is the fast path, and by folded spelling
}

func newVocabulary(noun string, names ...string) *vocabulary {
	v := &vocabulary{noun: noun, index: map[string]int{}}
	for _, name := range names {
		v.add(name)
	}
	return v
}

func fold(name string) string { return strings.ToLower(strings.ToUpper(name)) }

// add reports whether the name was new.
func (v *vocabulary) add(name string) bool {
	if _, taken := v.find(name); taken {
		return false
	}
	v.index[name], v.index[fold(name)] = len(v.names), len(v.names)
	v.names = append(v.names, name)
	return true
}

func (v *vocabulary) rename(i int, name string) {
	delete(v.index, v.names[i])
	delete(v.index, fold(v.names[i]))
	v.names[i], v.index[name], v.index[fold(name)] = name, i, i
}

func (v *vocabulary) find(name string) (int, bool) {
	i, ok := v.index[name]
	if !ok {
		i, ok = v.index[fold(name)]
	}
	return i, ok
}

// lookUp returns the number of the name that a string in a file holds.
func (v *vocabulary) lookUp(word value) (int, error) {
	name, err := word.asString()
	if err != nil {
		return 0, err
	}
	i, ok := v.find(name)
	if !ok {
		return 0, word.blame(v.unknown(name))
	}
	return i, nil
}

func (v *vocabulary) unknown(name string) error {
	const longestList = 24
	hint := suggestion(name, slices.Values(v.names))
	if hint == "" && len(v.names) > 0 && len(v.names) <= longestList {
		hint = " (known: " + strings.Join(v.names, ", ") + ")"
	}
	return fmt.Errorf("unknown %s %q%s", v.noun, excerpt(name), hint)
}

// match visits the members of an object, whose keys must be distinct names of v.
func (v *vocabulary) match(object value, visit func(i int, member value) error) error {
	if err := object.expect(objectKind); err != nil {
		return err
	}
	seen := make([]int, 0, 16)
	for key, member := range object.members() {
		i, err := v.lookUp(key)
		if err != nil {
			return err
		}
		if slices.Contains(seen, i) {
			return key.errorf("the %s %q is given twice", v.noun, v.names[i])
		}
		seen = append(seen, i)
		if err := visit(i, member); err != nil {
			return err
		}
	}
	return nil
}

// suggestion returns ` (did you mean "x"?)`, or "" if no candidate is near.
func suggestion(name string, candidates iter.Seq[string]) string {
	const longestName = 64
	if len(name) > longestName {
		return ""
	}
	typed := []rune(fold(name))
	allowed := min(len(typed)/3+1, 3)
	best, least := "", allowed+1
	for candidate := range candidates {
		if len(candidate) > longestName {
			continue
		}
		if d := distance(typed, []rune(fold(candidate))); d < least || d == least && candidate < best {
			best, least = candidate, d
		}
	}
	if least > allowed {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", best)
}

// distance counts the insertions, deletions, changes and swaps that turn a into b.
func distance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			change := old[j]
			if a[i] != b[j] {
				change++
			}
			row[j+1] = min(change, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
