package main

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestVersionSaysWhatTheBuildIs(t *testing.T) {
	got := succeed(t, "-version", "-scene", "absent").stdout
	wantText(t, got, "Tandem sandbox ", runtime.Version(), runtime.GOOS+"/"+runtime.GOARCH, "soft, null\n")
	for _, b := range physicsBackends {
		wantText(t, got, b.name)
	}
}

func TestABuildWithoutCgoDoesNotClaimOpenGL(t *testing.T) {
	if with, without := usableNames(renderBackends, true), usableNames(renderBackends, false); with != "opengl, "+without {
		t.Errorf("with cgo: %s; without: %s", with, without)
	}
}

func TestVersionOfEachKindOfBuild(t *testing.T) {
	const revision, pseudo = "0123456789abcdef0123", "v0.0.0-20260102030405-0123456789ab"
	for _, c := range []struct{ version, revision, modified, want string }{
		{"v1.2.0", "", "", "v1.2.0"},
		{"v1.2.0", revision, "false", "v1.2.0, revision 0123456789ab"},
		{pseudo + "+dirty", revision, "true", pseudo + "+dirty"},
		{"(devel)", revision, "true", "(unversioned), revision 0123456789ab+dirty"},
		{"", "", "", "(unversioned)"},
	} {
		got := versionOf(&debug.BuildInfo{
			Main:     debug.Module{Version: c.version},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		})
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
