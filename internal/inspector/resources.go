package inspector

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/internal/ui"
)

// resources adds a section for each of the game's, and for each of Tandem's that has fields to show.
func (s *sheet) resources() {
	var list []reflect.Value
	uses := map[string]int{}
	for v := range browserOf(s.world).Resources() {
		if t := v.Type(); !isBuiltIn(t) || !isPlumbing(t) && t.Kind() == reflect.Struct && hasExportedField(t) {
			list = append(list, v)
			uses[t.Name()]++
		}
	}
	title := func(v reflect.Value) string {
		t := v.Type()
		if t.Name() == "" || uses[t.Name()] > 1 || isBuiltIn(t) { // "Settings" alone says little
			return t.String()
		}
		return t.Name()
	}
	slices.SortFunc(list, func(a, b reflect.Value) int {
		return cmp.Or(cmp.Compare(title(a), title(b)), cmp.Compare(a.Type().PkgPath(), b.Type().PkgPath()))
	})
	for _, v := range list {
		s.resource(title(v), v)
	}
	if len(list) == 0 {
		s.add(row{cells: []cell{plain("The world has none.", ui.Faint)}})
	}
}

func (s *sheet) resource(title string, v reflect.Value) {
	f := whole(title, v)
	var controls []cell
	if v.Type() == reflect.TypeFor[schedule.Time]() {
		controls = append(controls, derivedMark())
	} else {
		f = f.writtenInPlace()
	}
	if s.section(title, true, controls...) {
		s.contents(f)
	}
}
