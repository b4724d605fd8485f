package physicstest

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/tandem2d/tandem/bridge/physics/driver"
	"github.com/tandem2d/tandem/ecs/geom"
)

func describeBatch(b *driver.Batch) string {
	records := describeRecords("sent", reflect.ValueOf(*b))
	if !b.SetWorld {
		return records
	}
	return fmt.Sprintf("    sent World %s\n%s", describe(reflect.ValueOf(b.World)), records)
}

// describeRecords gives a line to each of the first records in each slice of a struct.
func describeRecords(verb string, v reflect.Value) string {
	var text strings.Builder
	for field, records := range v.Fields() {
		if records.Kind() != reflect.Slice {
			continue
		}
		for i := range min(records.Len(), shownRecords) {
			fmt.Fprintf(&text, "    %s %s %s\n", verb, field.Name, describe(records.Index(i)))
		}
		if more := records.Len() - shownRecords; more > 0 {
			fmt.Fprintf(&text, "    %s %d more %s\n", verb, more, field.Name)
		}
	}
	return text.String()
}

// describe writes a record with short numbers, and without its zero fields.
func describe(v reflect.Value) string {
	switch value := v.Interface().(type) {
	case float64:
		return fmt.Sprintf("%.6g", value)
	case geom.Vec2:
		return fmt.Sprintf("(%.6g, %.6g)", value.X, value.Y)
	case driver.Filter:
		return fmt.Sprintf("{Layers:%#x Mask:%#x Group:%d}", value.Layers, value.Mask, value.Group)
	case driver.Geometry:
		return describeGeometry(&value)
	case driver.BodyFields:
		return describeBits(uint32(value), "Type Pose LinearVelocity AngularVelocity Mass Damping GravityScale FixedRotation Bullet NeverSleep Force Asleep")
	case driver.ShapeFields:
		return describeBits(uint32(value), "Geometry Sensor Filter Material OneWay")
	}
	if v.Kind() != reflect.Struct {
		return fmt.Sprint(v.Interface())
	}
	var parts []string
	for field, value := range v.Fields() {
		switch {
		case value.IsZero() && field.Type != reflect.TypeFor[driver.BodyType]():
		case field.Anonymous:
			parts = append(parts, strings.TrimSuffix(describe(value)[1:], "}"))
		default:
			parts = append(parts, field.Name+":"+describe(value))
		}
	}
	return "{" + strings.Join(parts, " ") + "}"
}

func describeGeometry(g *driver.Geometry) string {
	text := g.Kind.String()
	for i, p := range g.Points[:g.Count] {
		if g.Kind != driver.KindBox || i%2 == 0 { // two corners say it all
			text += " " + describe(reflect.ValueOf(p))
		}
	}
	if g.Radius != 0 {
		text += fmt.Sprintf(" radius %.6g", g.Radius)
	}
	return "{" + text + "}"
}

func describeBits(bits uint32, names string) string {
	var held []string
	for bit, name := range strings.Fields(names) {
		if bits&(1<<bit) != 0 {
			held, bits = append(held, name), bits&^(1<<bit)
		}
	}
	if bits != 0 {
		held = append(held, fmt.Sprintf("%#x", bits))
	}
	return strings.Join(held, "|")
}
