package reload

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// folder is a path as the user gave it, for messages, and as it was meant then.
type folder struct{ given, absolute string }

// builder compiles one folder of scripts into the running program.
type builder struct {
	*host
	dir folder
}

// loader is shared by all builders, since plugins belong to the process.
var loader struct {
	sync.Mutex
	// stuck is set once a package that some scripts import has panicked in its init.
	// Go would end the program on loading another plugin that imports it.
	stuck error
}

func loaderError() error {
	loader.Lock()
	defer loader.Unlock()
	return loader.stuck
}

func newBuilder(dir string) (*builder, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if !isFolder(absolute) {
		return nil, fmt.Errorf("there is no folder %s; name the one that holds the scripts' Go files", dir)
	}
	h, err := findHost(absolute)
	return &builder{host: h, dir: folder{dir, absolute}}, err
}

// build compiles and loads the scripts as they are now, and returns their symbol
// of that name, or nil.
func (b *builder) build(ctx context.Context, symbol string) (any, error) {
	for loaderError() == nil {
		if found, err := b.attempt(ctx, symbol); !errors.Is(err, errOvertaken) {
			return found, err
		}
	}
	return nil, loaderError()
}

// errOvertaken marks a build during which the scripts were saved. It is out of
// date, and unsound too: the compiler and the linker each name the plugin by the
// files on disk.
var errOvertaken = errors.New("the scripts changed while they were compiled")

// attempt leaves no file behind: a loaded plugin needs none.
func (b *builder) attempt(ctx context.Context, symbol string) (any, error) {
	sources, err := readSources(b.dir, b.tags)
	if err != nil {
		return nil, err
	}
	temp, err := os.MkdirTemp("", "tandem-scripts-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(temp) //nolint:errcheck // The build's own outcome is what matters.

	overlay, files, err := writeOverlay(temp, b.dir, sources)
	if err != nil {
		return nil, err
	}
	workspace, flags, err := b.workspace(temp)
	if err != nil {
		return nil, err
	}
	library := filepath.Join(temp, "scripts.so")
	args := slices.Concat([]string{"build", "-buildmode=plugin", "-buildvcs=false", "-overlay=" + overlay, "-o=" + library}, flags, b.flags, files)
	output, err := b.goCommand(ctx, workspace, temp, args...).CombinedOutput()
	now, _ := readSources(b.dir, b.tags)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case !maps.EqualFunc(sources, now, bytes.Equal):
		return nil, errOvertaken
	case err != nil && len(output) == 0:
		return nil, fmt.Errorf("%s: %w", b.goTool, err)
	case err != nil:
		return nil, b.compileError(string(output), workspace, temp)
	}
	found, err := b.open(library, symbol)
	if _, differs, ok := strings.Cut(fmt.Sprint(err), "different version of package "); ok {
		version, _ := b.goCommand(ctx, workspace, temp, "env", "GOVERSION").Output()
		return nil, b.mismatch(differs, release(string(version)))
	}
	return found, err
}

func (b *builder) goCommand(ctx context.Context, dir, temp string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, b.goTool, args...)
	cmd.Dir = dir
	cmd.Env = slices.Concat(cmd.Environ(), b.env, []string{"GOTMPDIR=" + temp, "TMPDIR=" + temp})
	if b.module == "" {
		cmd.Env = append(cmd.Env, "GOWORK=off")
	}
	isolate(cmd)
	return cmd
}

func (b *builder) open(library, symbol string) (found any, err error) {
	loader.Lock()
	defer loader.Unlock()
	if loader.stuck != nil { // by another folder, while this one was compiled
		return nil, loader.stuck
	}
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if line, ok := b.dir.lineOnStack(); ok {
			err = fmt.Errorf("%s: panic while initialising the scripts: %v", line, cause)
		} else {
			loader.stuck = unavailablef("a package that they import panicked in its init: %v; fix it and start the program again", cause)
			err = loader.stuck
		}
	}()
	return openPlugin(library, symbol)
}

// mismatch explains why Go refused a plugin whose copy of a package differs from the program's.
func (b *builder) mismatch(pkg, toolchain string) error {
	if own := release(b.info.GoVersion); toolchain != "" && toolchain != own {
		return unavailablef("it was built by %s, but %s is %s; build it again", own, b.goTool, toolchain)
	}
	return unavailablef("its package %s differs from the source that is there now; only the files in %s reload, so build and start the program again", pkg, b.dir.given)
}

// position matches the file at the start of a compiler's message, or of a line that continues one.
var position = regexp.MustCompile(`^(\s*)(.+?\.go)(:\d+.*)$`)

// compileError rewrites the go command's output, whose paths are relative to
// workspace, to name the files as the user does.
func (b *builder) compileError(output, workspace, temp string) error {
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(output), "\n") {
		if strings.HasPrefix(line, "# ") || line == "package command-line-arguments" {
			continue
		}
		if parts := position.FindStringSubmatch(line); parts != nil {
			file := parts[2]
			if !filepath.IsAbs(file) {
				file = filepath.Join(workspace, file)
			}
			if dir := filepath.Dir(file); dir == temp || dir == b.dir.absolute {
				file = filepath.Join(b.dir.given, filepath.Base(file))
			}
			line = parts[1] + file + parts[3]
		}
		lines = append(lines, line)
	}
	return errors.New(strings.Join(lines, "\n"))
}

// lineOnStack returns the innermost line of the scripts that is running or
// panicking. If there is none it returns the folder, and false.
func (dir folder) lineOnStack() (string, bool) {
	for frame := range callers() {
		// With -trimpath the files of a plugin have no folder.
		if in := filepath.Dir(frame.File); filepath.Ext(frame.File) == ".go" && (in == dir.absolute || in == ".") {
			return fmt.Sprintf("%s:%d", filepath.Join(dir.given, filepath.Base(frame.File)), frame.Line), true
		}
	}
	return dir.given, false
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
