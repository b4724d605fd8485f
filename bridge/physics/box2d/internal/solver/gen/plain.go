package main

import (
	"fmt"
	"go/format"
	"strings"
)

func plainFile(all []*program) string {
	var out strings.Builder
	out.WriteString(header + "package solver\n\nimport b2 \"github.com/ByteArena/box2d\"\n")
	for _, p := range all {
		fmt.Fprintf(&out, "\nfunc %sPlain(blocks []block, bodies []b2.%s) {\n", p.name, p.bodies)
		out.WriteString("for k := range blocks {\nc := &blocks[k]\nfor i := range min(c.used, lanes) {\n")
		for _, s := range p.steps {
			out.WriteString(p.plain(s) + "\n")
		}
		out.WriteString("}\n}\n}\n")
	}
	text, err := format.Source([]byte(out.String()))
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (p *program) plain(s step) string {
	var names []any
	for _, v := range append(s.out, s.in...) {
		names = append(names, v.plain())
	}
	parts := fmt.Sprintf("%[1]s.%[2]s, %[1]s.%[3]s, %[1]s.%[4]s", s.field, p.parts[0], p.parts[1], p.parts[2])
	return fmt.Sprintf([...]string{
		add:      "%s := %s + %s",
		sub:      "%s := %s - %s",
		mul:      "%s := float64(%s * %s)", // the conversion forbids fusing
		div:      "%s := %s / %s",
		greatest: "%[1]s := %[3]s\nif %[2]s > %[1]s {\n%[1]s = %[2]s\n}",
		least:    "%[1]s := %[3]s\nif %[2]s < %[1]s {\n%[1]s = %[2]s\n}",
		greater:  "%s := %s > %s",
		choose:   "%[1]s := %[4]s\nif %[2]s {\n%[1]s = %[3]s\n}",
		store:    "c." + s.field + "[i] = %s",
		gather:   s.field + " := &bodies[c." + s.field + "[i]]\n%s, %s, %s := " + parts,
		scatter:  parts + " = %s, %s, %s",
	}[s.operation], names...)
}

func (v value) plain() string {
	switch {
	case v.local != 0:
		return fmt.Sprint("v", v.local)
	case v.field != "":
		return "c." + v.field + "[i]"
	default:
		return fmt.Sprintf("float64(%v)", v.constant)
	}
}
