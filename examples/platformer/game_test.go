package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tandem2d/tandem/ecs/input"
	"github.com/tandem2d/tandem/sync/sandbox"
)

func TestAGamepadPlaysBothLevelsToTheEnd(t *testing.T) {
	isolateSaves(t)
	complaints := play(t, func(p *player) {
		p.tap(input.PadSouth)
		coins, gems := len(p.FindTagged("coin")), len(p.FindTagged("gem"))
		p.driveUntil(func() bool { return p.progress().Level == "cavern" })
		coins, gems = coins+len(p.FindTagged("coin")), gems+len(p.FindTagged("gem"))
		p.driveUntil(func() bool { return p.menu().Won })
		if got := p.progress().Coins; got < 20 || coins != allCoins || gems != allGems {
			t.Errorf("it took %d coins; the levels have %d, and %d gems", got, coins, gems)
		}
		if p.tap(input.PadSouth); p.progress().Level != "meadow" || p.progress().Coins != 0 {
			t.Errorf("playing again starts with %+v", *p.progress())
		}
	}, "-mute")
	if complaints != "" {
		t.Error(complaints)
	}
}

func TestTheMenuStopsTheGameAndItsSound(t *testing.T) {
	isolateSaves(t)
	play(t, func(p *player) {
		loudest := func() float32 { p.wait(10); p.speakers.Take(); p.wait(10); return slices.Max(p.speakers.Take()) }
		if p.tap(input.PadSouth); loudest() < 0.05 {
			t.Error("there is no music")
		}
		p.tap(input.PadSouth, input.PadStart)
		if midAir := p.hero(); loudest() != 0 || p.hero() != midAir {
			t.Errorf("in the menu the hero went from %v to %v, or the music played on", midAir, p.hero())
		}
	})
}

func TestAFlagSavesTheGameForTheNextRun(t *testing.T) {
	isolateSaves(t)
	var saved Progress
	var coinsLeft int
	play(t, func(p *player) {
		p.tap(input.PadSouth)
		p.driveUntil(func() bool { _, err := os.Stat(savePath()); return err == nil })
		saved, coinsLeft = *p.progress(), len(p.FindTagged("coin"))
	}, "-mute")
	play(t, func(p *player) {
		p.tap(input.PadDown, input.PadDown, input.PadUp, input.PadSouth)
		if p.hero().Sub(saved.Flag).Len() > 0.2 || p.progress().Coins != saved.Coins || len(p.FindTagged("coin")) != coinsLeft || saved.Coins == 0 {
			t.Errorf("saved %+v, and loaded %+v with the hero at %v", saved, *p.progress(), p.hero())
		}
	}, "-mute")

	if err := os.WriteFile(savePath(), []byte(`{"version": 1, "progress": {"lev`), 0o600); err != nil {
		t.Fatal(err)
	}
	complaints := play(t, func(p *player) {
		if p.tap(input.PadDown, input.PadSouth); !p.menu().Open || p.menu().Note == "" || !p.Alive(p.Find("hero")) {
			t.Errorf("after a damaged save the menu is %+v", *p.menu())
		}
	}, "-mute")
	if !strings.Contains(complaints, "save.json:1:") {
		t.Errorf("the damage was reported as %q", complaints)
	}
}

func TestItTakesTheSandboxsCommands(t *testing.T) {
	isolateSaves(t)
	world := filepath.Join(t.TempDir(), "world.json")
	for _, args := range [][]string{
		{"-headless", "-size", "320x180", "-frames", "3", "-scene", "cavern", "-save", world},
		{"-headless", "-size", "320x180", "-frames", "3", "-scene", world},
		{"profile", "-frames", "3", "-warmup", "0", "-scene", "assets/meadow.tmx"},
	} {
		var out, log strings.Builder
		if code := sandbox.Run(config(), args, &out, &log); code != 0 || strings.Contains(log.String(), "warning") {
			t.Errorf("%s: exit code %d\n%s", args, code, &log)
		}
	}
}
