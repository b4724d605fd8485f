//go:build cgo && (linux || darwin || freebsd)

package reload

import (
	"os/exec"
	"plugin"
	"syscall"
)

func checkPlatform() error { return nil }

// openPlugin loads a plugin, which runs its init functions, and returns its
// symbol of that name, or nil.
func openPlugin(path, name string) (any, error) {
	p, err := plugin.Open(path)
	if err != nil {
		return nil, err
	}
	symbol, _ := p.Lookup(name)
	return symbol, nil
}

// isolate makes cancelling cmd end the compilers that it started too, and keeps
// the terminal's Ctrl-C, which would look like a failed build, from reaching them.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
