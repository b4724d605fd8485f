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

func (h hook) method() reflect.Method {
	return [hookCount]reflect.Type{
		reflect.TypeFor[attacher](), reflect.TypeFor[readier](),
		reflect.TypeFor[updater](), reflect.TypeFor[fixedUpdater](), reflect.TypeFor[drawer](),
		reflect.TypeFor[contactStarter](), reflect.TypeFor[contactEnder](),
		reflect.TypeFor[sensorEnterer](), reflect.TypeFor[sensorExiter](),
		reflect.TypeFor[enabler](), reflect.TypeFor[disabler](), reflect.TypeFor[detacher](),
	}[h].Method(0)
}

// hooksOf refuses a method that is named like a hook but would never be called.
func hooksOf(t reflect.Type) (has hookSet, err error) {
	for h := range hookCount {
		want := h.method()
		got := reflect.Zero(t).MethodByName(want.Name)
		has[h] = got.IsValid()
		if has[h] && got.Type() != want.Type {
			err = errors.Join(err, fmt.Errorf("its method %s is a %v; it must be a %v, or have another name", want.Name, got.Type(), want.Type))
		}
		if _, nearMiss := t.MethodByName("On" + want.Name); nearMiss && !has[h] {
			err = errors.Join(err, fmt.Errorf("its method On%[1]s would never be called; name it %[1]s if it is meant as that hook, or else unlike one", want.Name))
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
			in.catch(h.method().Name, value)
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
