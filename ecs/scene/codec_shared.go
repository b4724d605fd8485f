package scene

import (
	"maps"
	"reflect"
	"strconv"
	"strings"
)

// sharedCodec writes a value once, under the file's "$shared" key, and its name wherever it is used.
type sharedCodec struct{ whole codec }

// sharedValues is what a file has under "$shared".
type sharedValues struct {
	named   map[string]value
	decoded map[sharedUse]reflect.Value
	inPlace map[value]value // what the names in prefabs stand for, since those are saved apart from this file
}

type sharedUse struct {
	name string
	as   reflect.Type
}

func readShared(v value) (*sharedValues, error) {
	s := &sharedValues{named: map[string]value{}, decoded: map[sharedUse]reflect.Value{}, inPlace: map[value]value{}}
	if !v.given() {
		return s, nil
	}
	if err := v.expectDistinctKeys(); err != nil {
		return nil, inField(err, sharedName)
	}
	for key, member := range v.detached().members() {
		s.named[key.text()] = member
	}
	return s, nil
}

func (c sharedCodec) decode(d *decoder, v value, dst reflect.Value) error {
	dst.SetZero()
	if v.kind() != stringKind || d.shared == nil {
		return c.whole.decode(d, v, dst)
	}
	whole, ok := d.shared.named[v.text()]
	if !ok {
		return v.errorf("%q has no %q%s", sharedName, excerpt(v.text()), suggestion(v.text(), maps.Keys(d.shared.named)))
	}
	if d.assets != nil {
		d.shared.inPlace[v] = whole
	}
	if decoded, ok := d.shared.decoded[sharedUse{v.text(), dst.Type()}]; ok {
		dst.Set(decoded)
		return nil
	}
	// With no ids and no names, it refers to no entity and cannot contain itself.
	err := c.whole.decode(&decoder{codecs: d.codecs, dir: d.dir, assets: d.assets, named: d.named}, whole, dst)
	if err == nil {
		d.shared.decoded[sharedUse{strings.Clone(v.text()), dst.Type()}] = copyOf(dst)
	}
	return err
}

// sharedTexts is the shared values of a file being saved. Each is named by its place, from 1.
type sharedTexts struct {
	texts   []string
	byText  map[string]int
	byValue map[any]int // spares encoding the same value again
}

func (c sharedCodec) encode(e *encoder, src, _ reflect.Value) error {
	s := e.shared
	if s == nil || e.inProperty || src.IsZero() {
		return c.whole.encode(e, src, zeroOf(src.Type()))
	}
	var identity any
	if src.Comparable() {
		identity = src.Interface()
	}
	number := s.byValue[identity]
	if number == 0 {
		apart := encoder{codecs: e.codecs, assets: e.assets, ids: e.ids, depth: e.depth}
		if err := c.whole.encode(&apart, src, zeroOf(src.Type())); err != nil {
			return err
		}
		if number = s.add(string(apart.out)); identity != nil {
			s.byValue[identity] = number
		}
	}
	e.quote(strconv.Itoa(number))
	return nil
}

func (s *sharedTexts) add(text string) (number int) {
	if s.byText[text] == 0 {
		s.texts = append(s.texts, text)
		s.byText[text] = len(s.texts)
	}
	return s.byText[text]
}

func (wr *writer) sharedValues() {
	if len(wr.shared.texts) == 0 {
		return
	}
	wr.lineKey(1, sharedName)
	wr.open("{")
	for i, text := range wr.shared.texts {
		wr.lineKey(topIndent, strconv.Itoa(i+1))
		wr.write(text)
	}
	wr.close(1, "}")
}
