package script_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/contact"
	"github.com/tandem2d/tandem/ecs/script"
)

func TestAMissingComponentIsExplained(t *testing.T) {
	for message, hook := range map[string]func(*probe){
		"entity 1 has no health; give it one":          func(p *probe) { script.MustGet[health](p) },
		"script.Edit had returned nil for a component": func(p *probe) { script.Edit[health](p).Points++ },
	} {
		s := probed(t)
		s.on["Update"] = hook
		s.spawn("a")
		s.frame()
		s.wantErrors(message)
	}
}

func TestMustGetLetsAHookOutliveItsEntity(t *testing.T) {
	s, points := probed(t), []int{}
	s.on["Update"] = func(p *probe) {
		points = append(points, script.MustGet[health](p).Points)
		s.Destroy(p.Entity())
		points = append(points, script.MustGet[health](p).Points)
	}
	s.spawn("a", health{3})
	s.frame()
	want(t, "points before and after", fmt.Sprint(points), "[3 0]")
}

type misnamed struct{ script.Base }

func (*misnamed) OnContactBegin(contact.Begin) {}

type delegating struct{ misnamed }

func (d *delegating) ContactBegin(c contact.Begin) { d.OnContactBegin(c) }

func TestAHookNamedWithOnIsRefused(t *testing.T) {
	w := ecs.NewWorld()
	err := script.Register(w, script.NewClass[misnamed]("Ball", nil))
	if err == nil || !strings.Contains(err.Error(), "OnContactBegin would never be called; name it ContactBegin") {
		t.Errorf("the error is %v", err)
	}
	want(t, "the error when the hook is there too", script.Register(w, script.NewClass[delegating]("Ball", nil)), nil)
}

func TestSpawningWithTwoUsesSuggestsAnd(t *testing.T) {
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, `.And("B")`) {
			t.Errorf("the panic is %s", message)
		}
	}()
	ecs.NewWorld().Spawn(script.Use("A"), script.Use("B"))
}
