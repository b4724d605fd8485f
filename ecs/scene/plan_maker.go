package scene

import (
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs"
)

// maker makes the values of one component type from the layers of nodes. Large
// levels repeat themselves, so it remembers the values that entities can share.
type maker struct {
	entry            *componentEntry
	initial, scratch reflect.Value
	recent           []made // a ring
	oldest           int
	texts            []string // scratch
}

// made is a component with the texts that gave it, one for each layer.
type made struct {
	texts     []string
	component any
}

const rememberedValues = 8

func newMaker(w *ecs.World, entry *componentEntry) *maker {
	return &maker{entry: entry, initial: defaultOf(w, entry), scratch: zeroOf(entry.Type)}
}

func defaultOf(w *ecs.World, entry *componentEntry) reflect.Value {
	return copyOf(reflect.ValueOf(w.Type(entry.Type).Default()))
}

// make lays the layers over the default, and reports whether they refer to
// entities. Those are zero unless spawned says that they exist.
func (m *maker) make(d *decoder, layers []layer, spawned bool) (component any, refers bool, err error) {
	m.texts = m.texts[:0]
	for _, l := range layers {
		if v := l.valueOf(m.entry); v.given() {
			m.texts = append(m.texts, v.source())
		}
	}
	for _, before := range m.recent {
		if slices.Equal(before.texts, m.texts) {
			return before.component, false, nil
		}
	}
	m.scratch.Set(m.initial)
	d.referred, d.targets = false, nil
	for _, l := range layers {
		if d.ids = l.owner.ids; spawned {
			d.targets = l.instance
		}
		if err := l.decode(d, m.entry, m.scratch); err != nil {
			return nil, false, err
		}
	}
	component = m.scratch.Interface()
	if m.entry.selfContained && !d.referred {
		m.remember(component)
	}
	return component, d.referred, nil
}

func (m *maker) remember(component any) {
	if len(m.recent) < rememberedValues {
		m.recent = append(m.recent, made{slices.Clone(m.texts), component})
		return
	}
	slot := &m.recent[m.oldest]
	*slot, m.oldest = made{append(slot.texts[:0], m.texts...), component}, (m.oldest+1)%rememberedValues
}
