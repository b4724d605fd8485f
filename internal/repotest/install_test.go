//go:build unix

package repotest

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// lacksXdotool is a package query on a system that has everything else.
const lacksXdotool = `case "$*" in *xdotool*) exit 1;; esac; echo install ok installed`

// machine is the commands on a pretend system, as shell scripts by name.
type machine map[string]string

// installPackages runs the script with nothing but the machine's commands.
func (m machine) installPackages(t *testing.T, purpose string) (string, error) {
	t.Helper()
	commands := machine{
		"uname": "echo Linux",
		"id":    "echo 0",
		"env":   `shift; "$@"`,
		"grep":  `read -r line`,
	}
	maps.Copy(commands, m)
	dir := t.TempDir()
	for name, script := range commands {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	script := exec.CommandContext(t.Context(), filepath.Join(root, ".ci", "install-packages"), purpose)
	script.Env = []string{"PATH=" + dir}
	out, err := script.CombinedOutput()
	return string(out), err
}

func TestOnlyMissingPackagesAreInstalled(t *testing.T) {
	for name, m := range map[string]machine{
		"apt":    {"dpkg-query": lacksXdotool, "apt-get": `[ $1 = update ] || { shift 5; echo got "$@"; }`},
		"dnf":    {"rpm": lacksXdotool, "dnf": `shift 2; echo got "$@"`},
		"pacman": {"pacman": `if [ $1 = -T ]; then ` + lacksXdotool + `; else shift 3; echo got "$@"; fi`},
	} {
		for purpose, want := range map[string]string{"build": "", "test": "Installing system packages: xdotool\ngot xdotool\n"} {
			if out, err := m.installPackages(t, purpose); err != nil || out != want {
				t.Errorf("%s, %s: error %v, output %q, want %q", name, purpose, err, out, want)
			}
		}
	}
}

func TestInstallingAsEachKindOfUser(t *testing.T) {
	const sudo = `echo sudo "$@"`
	for name, c := range map[string]struct {
		machine machine
		want    string
		fails   bool
	}{
		"root":           {machine{"sudo": sudo}, "\ndnf install -y xdotool", false},
		"sudoer":         {machine{"id": "echo 1000", "sudo": sudo}, "\nsudo dnf install -y xdotool", false},
		"without sudo":   {machine{"id": "echo 1000"}, "As root, run: dnf install -y xdotool", true},
		"refused sudo":   {machine{"id": "echo 1000", "sudo": "exit 1"}, "xdotool", true},
		"on a fresh Mac": {machine{"uname": "echo Darwin", "xcode-select": "[ $1 != -p ]"}, "Xcode", true},
	} {
		maps.Copy(c.machine, machine{"rpm": lacksXdotool, "dnf": `echo dnf "$@"`})
		if out, err := c.machine.installPackages(t, "test"); (err != nil) != c.fails || !strings.Contains(out, c.want) {
			t.Errorf("%s: error %v, output %q, want %q", name, err, out, c.want)
		}
	}
}

func TestAUserWithoutSudoIsGivenTheWholeAptCommand(t *testing.T) {
	out, err := machine{"id": "echo 1000", "dpkg-query": lacksXdotool, "apt-get": "exit 1"}.installPackages(t, "test")
	if err == nil || !strings.Contains(out, "run: apt-get update && apt-get install ") || !strings.HasSuffix(out, " xdotool\n") {
		t.Errorf("error %v, output %q", err, out)
	}
}

func TestChipmunkAloneIsNotWorthAPassword(t *testing.T) {
	for sudo, want := range map[string]string{
		`[ $1 != -n ] && echo password`: "Going on without Chipmunk2D. For that backend, install the package chipmunk-devel.\n",
		`[ $1 = -n ] || echo "$@"`:      "Installing the optional system package chipmunk-devel\ndnf install -y chipmunk-devel\n",
	} {
		m := machine{"id": "echo 1000", "sudo": sudo, "dnf": "exit 1", "rpm": `[ $3 != chipmunk-devel ]`}
		if out, err := m.installPackages(t, "build"); err != nil || out != want {
			t.Errorf("error %v, output %q, want %q", err, out, want)
		}
	}
}

func TestBuildingForWindowsInstallsOnlyItsCompiler(t *testing.T) {
	out, err := machine{"rpm": "exit 1", "dnf": `echo dnf "$@"`}.installPackages(t, "windows")
	if want := "Installing system packages: mingw64-gcc\ndnf install -y mingw64-gcc\n"; err != nil || out != want {
		t.Errorf("error %v, output %q, want %q", err, out, want)
	}
}

func TestUnknownSystemIsToldWhatToInstall(t *testing.T) {
	if out, err := (machine{}).installPackages(t, "build"); err != nil || !strings.Contains(out, "Xinerama") {
		t.Errorf("error %v, output %q", err, out)
	}
}
