package scene

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
)

// The keys of an entity, in the order in which they are saved.
const (
	nameKey = iota
	idKey
	prefabKey
	parentKey
	serialKey
	activeKey
	tagsKey
	disabledKey
	withoutKey
	componentsKey
	childrenKey
)

func newEntityKeys() *vocabulary {
	return newVocabulary("key", "name", "id", "prefab", "parent", "serial", "active", "tags", "disabled", "without", "components", "children")
}

// spec is an entity as a file writes it, before prefabs are expanded. Its
// structure has been checked, but not its components' values.
type spec struct {
	at         value
	owner      *unit
	number     int32                 // place in its unit, from 1
	keys       [componentsKey]uint32 // tokens; 0 where left out
	base       *prefab
	components []componentSpec
	children   []*spec
}

// key returns the value of one of the keys before componentsKey.
func (s *spec) key(key int) value {
	if s.keys[key] == 0 {
		return value{}
	}
	return value{s.at.doc, s.keys[key]}
}

// componentSpec is small and free of pointers, since a huge file has millions.
type componentSpec struct {
	entry int32  // in the registry's components
	token uint32 // of its value
}

// valueOf returns what s says of a component, which may be nothing.
func (s *spec) valueOf(entry *componentEntry) value {
	for _, c := range s.components {
		if int(c.entry) == entry.order {
			return value{s.at.doc, c.token}
		}
	}
	return value{}
}

// decode lays what s says of a component over dst.
func (s *spec) decode(d *decoder, entry *componentEntry, dst reflect.Value) error {
	if v := s.valueOf(entry); v.given() {
		if err := entry.codec.decode(d, v, dst); err != nil {
			return inEntity(inField(err, entry.Alias), s.String())
		}
	}
	return nil
}

// unit is what ids are unique in: the entities of a file, or one prefab.
type unit struct {
	prefab string // its name, if it is one
	ids    idTable
	specs  []*spec // in the order of the file
}

// String returns how messages refer to s.
func (s *spec) String() string {
	entity := fmt.Sprintf("entity %d", s.number)
	for _, label := range []value{s.key(idKey), s.key(nameKey)} {
		if label.given() && label.kind() == stringKind && label.text() != "" {
			entity = fmt.Sprintf("entity %q", excerpt(label.text()))
		}
	}
	switch {
	case s.owner.prefab == "":
		return entity
	case s.number == 1:
		return fmt.Sprintf("prefab %q", s.owner.prefab)
	}
	return fmt.Sprintf("prefab %q, %s", s.owner.prefab, entity)
}

// specReader reads the entities of one unit.
type specReader struct {
	registry *Registry
	prefabs  *prefabSet
	unit     *unit
}

func (r specReader) read(v value, nested bool) (*spec, error) {
	s := &spec{at: v, owner: r.unit, number: int32(len(r.unit.specs) + 1)}
	r.unit.specs = append(r.unit.specs, s)
	if err := r.fill(s, nested); err != nil {
		s.findLabels(r.registry.entityKeys)
		return nil, inEntity(err, s.String())
	}
	return s, nil
}

// findLabels looks for a name or an id that comes after a mistake.
func (s *spec) findLabels(keys *vocabulary) {
	if s.at.kind() != objectKind {
		return
	}
	for key, member := range s.at.members() {
		if i, ok := keys.find(key.text()); ok && (i == nameKey || i == idKey) {
			s.keys[i] = member.index
		}
	}
}

func (r specReader) fill(s *spec, nested bool) error {
	if err := r.registry.limits.check(extent{entities: int64(s.number)}); err != nil {
		return s.at.blame(err)
	}
	err := r.registry.entityKeys.match(s.at, func(key int, member value) error {
		switch key {
		case componentsKey:
			return r.readComponents(s, member)
		case childrenKey:
			return r.readChildren(s, member)
		}
		s.keys[key] = member.index
		return inField(r.readKey(s, key, nested), r.registry.entityKeys.names[key])
	})
	if err != nil {
		return err
	}
	for _, alias := range s.key(withoutKey).elements() {
		if entry := r.registry.named(alias); s.valueOf(entry).given() {
			return inField(alias.errorf("%s is also among the components; take it out of one or the other", entry.Alias), "without")
		}
	}
	return nil
}

func (r specReader) readKey(s *spec, key int, nested bool) error {
	switch v := s.key(key); {
	case key == idKey:
		return r.defineID(v)
	case key == prefabKey:
		i, err := r.prefabs.names.lookUp(v)
		if err == nil {
			s.base = r.prefabs.all[i]
		}
		return err
	case key == parentKey && (nested || r.unit.prefab != ""):
		return v.errorf(`only an entity directly in "entities" can name its parent`)
	case key == serialKey && r.unit.prefab != "":
		return v.errorf("a prefab's entities are created in the order in which they are written")
	case key == serialKey:
		_, err := readSerial(v)
		return err
	case key == activeKey:
		return v.expect(boolKind)
	case key == tagsKey:
		return checkEach(v, func(tag value) error { return tag.expect(stringKind) })
	case key == disabledKey, key == withoutKey:
		return checkEach(v, func(alias value) error {
			_, err := r.registry.aliases.lookUp(alias)
			return err
		})
	default:
		return v.expect(stringKind)
	}
}

func readSerial(v value) (uint32, error) { return decodeAs[uint32](nil, integerCodec{}, v) }

func checkEach(list value, check func(value) error) error {
	if err := list.expect(listKind); err != nil {
		return err
	}
	for i, element := range list.elements() {
		if err := check(element); err != nil {
			return inElement(err, i)
		}
	}
	return nil
}

func (r specReader) defineID(v value) error {
	id, err := v.asString()
	if err != nil {
		return err
	}
	if _, taken := r.unit.ids[id]; taken {
		first := r.unit.specs[slices.IndexFunc(r.unit.specs, func(s *spec) bool {
			return s.key(idKey).given() && s.key(idKey) != v && s.key(idKey).text() == id
		})].key(idKey)
		line, _ := first.doc.position(first.offset())
		return v.errorf("the id %q is already used on line %d", excerpt(id), line)
	}
	r.unit.ids[strings.Clone(id)] = len(r.unit.ids) // the scene keeps it
	return nil
}

func (r specReader) readComponents(s *spec, v value) error {
	if err := v.expect(objectKind); err != nil {
		return inField(err, "components")
	}
	s.components = make([]componentSpec, 0, v.len()/2)
	return r.registry.aliases.match(v, func(i int, member value) error {
		s.components = append(s.components, componentSpec{int32(i), member.index})
		return nil
	})
}

func (r specReader) readChildren(s *spec, v value) error {
	if err := v.expect(listKind); err != nil {
		return inField(err, "children")
	}
	for _, element := range v.elements() {
		child, err := r.read(element, true)
		if err != nil {
			return err
		}
		s.children = append(s.children, child)
	}
	return nil
}
