package script

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tandem2d/tandem/ecs/contact"
)

type (
	attacher       interface{ Attach() }
	readier        interface{ Ready() }
	updater        interface{ Update(dt float64) }
	fixedUpdater   interface{ FixedUpdate(dt float64) }
	drawer         interface{ Draw() }
	contactStarter interface{ ContactBegin(contact.Begin) }
	contactEnder   interface{ ContactEnd(contact.End) }
	sensorEnterer  interface{ SensorEnter(contact.Enter) }
	sensorExiter   interface{ SensorExit(contact.Exit) }
	enabler        interface{ Enabled() }
	disabler       interface{ Disabled() }
	detacher       interface{ Detach() }
)

type hook uint8

const (
	attachHook hook = iota
	readyHook
	updateHook
	fixedUpdateHook
	drawHook
	contactBeginHook
	contactEndHook
	sensorEnterHook
	sensorExitHook
	enabledHook
	disabledHook
	detachHook
	hookCount
)

type hookSet [hookCount]bool

var hookNames = [hookCount]string{
	"Attach", "Ready", "Update", "FixedUpdate", "Draw", "ContactBegin", "ContactEnd", "SensorEnter", "SensorExit", "Enabled", "Disabled", "Detach",
}

// hooksOf refuses a method that is named like a hook but would never be called.
func hooksOf(t reflect.Type) (has hookSet, err error) {
	// The names are constants. With one variable name, the linker keeps every exported method of the program.
	v, plain, timed := reflect.Zero(t), reflect.TypeFor[func()](), reflect.TypeFor[func(float64)]()
	for h, m := range [hookCount]struct {
		got, nearMiss reflect.Value
		want          reflect.Type
	}{
		{v.MethodByName("Attach"), v.MethodByName("OnAttach"), plain},
		{v.MethodByName("Ready"), v.MethodByName("OnReady"), plain},
		{v.MethodByName("Update"), v.MethodByName("OnUpdate"), timed},
		{v.MethodByName("FixedUpdate"), v.MethodByName("OnFixedUpdate"), timed},
		{v.MethodByName("Draw"), v.MethodByName("OnDraw"), plain},
		{v.MethodByName("ContactBegin"), v.MethodByName("OnContactBegin"), reflect.TypeFor[func(contact.Begin)]()},
		{v.MethodByName("ContactEnd"), v.MethodByName("OnContactEnd"), reflect.TypeFor[func(contact.End)]()},
		{v.MethodByName("SensorEnter"), v.MethodByName("OnSensorEnter"), reflect.TypeFor[func(contact.Enter)]()},
		{v.MethodByName("SensorExit"), v.MethodByName("OnSensorExit"), reflect.TypeFor[func(contact.Exit)]()},
		{v.MethodByName("Enabled"), v.MethodByName("OnEnabled"), plain},
		{v.MethodByName("Disabled"), v.MethodByName("OnDisabled"), plain},
		{v.MethodByName("Detach"), v.MethodByName("OnDetach"), plain},
	} {
		has[h] = m.got.IsValid()
		if has[h] && m.got.Type() != m.want {
			err = errors.Join(err, fmt.Errorf("its method %s is a %v; it must be a %v, or have another name", hookNames[h], m.got.Type(), m.want))
		}
		if m.nearMiss.IsValid() && !has[h] {
			err = errors.Join(err, fmt.Errorf("its method On%[1]s would never be called; name it %[1]s if it is meant as that hook, or else unlike one", hookNames[h]))
		}
	}
	return has, err
}

// try calls a hook that is not about contacts, if the class has it. A panic is
// left in in.fault, so that any goroutine may call it.
func (in *instance) try(h hook, dt float64) {
	if !in.class.hooks[h] {
		return
	}
	defer func() {
		if value := recover(); value != nil {
			in.catch(hookNames[h], value)
		}
	}()
	switch h {
	case updateHook:
		in.value.(updater).Update(dt)
	case fixedUpdateHook:
		in.value.(fixedUpdater).FixedUpdate(dt)
	case drawHook:
		in.value.(drawer).Draw()
	case attachHook:
		in.value.(attacher).Attach()
	case readyHook:
		in.value.(readier).Ready()
	case enabledHook:
		in.value.(enabler).Enabled()
	case disabledHook:
		in.value.(disabler).Disabled()
	default:
		in.value.(detacher).Detach()
	}
}

func (in *instance) subscribeToContacts() {
	if s, ok := in.value.(contactStarter); ok {
		subscribeTo(in, in.entity, "ContactBegin", s.ContactBegin)
	}
	if s, ok := in.value.(contactEnder); ok {
		subscribeTo(in, in.entity, "ContactEnd", s.ContactEnd)
	}
	if s, ok := in.value.(sensorEnterer); ok {
		subscribeTo(in, in.entity, "SensorEnter", s.SensorEnter)
	}
	if s, ok := in.value.(sensorExiter); ok {
		subscribeTo(in, in.entity, "SensorExit", s.SensorExit)
	}
}
