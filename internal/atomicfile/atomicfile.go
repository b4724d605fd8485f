// Package atomicfile replaces a file so that, whatever happens to the program
// or the disk, it is either as it was or complete.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file name what fill writes. A file that exists keeps its
// permissions, and a symbolic link is followed. An error is an [*fs.PathError].
func Write(name string, fill func(io.Writer) error) error {
	err := write(name, fill, createDraft)
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // it may name the draft
	}
	return &fs.PathError{Op: "save", Path: name, Err: err}
}

// draft is a file that is being written beside the one that it will replace.
type draft struct {
	*os.File
	// appear gives the draft the name that it was created for, if it has none yet.
	appear func() error
}

type creator func(name string, mode fs.FileMode) (draft, error)

func createNamedDraft(name string, mode fs.FileMode) (draft, error) {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	return draft{file, func() error { return nil }}, err
}

func write(name string, fill func(io.Writer) error, create creator) error {
	old, err := os.Stat(name)
	exists, mode := err == nil, fs.FileMode(0o666)
	switch {
	case exists && !old.Mode().IsRegular(): // renaming would replace a pipe or a device
		return writeInPlace(name, fill)
	case exists:
		mode = old.Mode().Perm()
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}

	name = followLinks(name)
	folder, _ := filepath.Split(name)
	draftName := folder + ".tandem-" + rand.Text() + ".tmp"
	d, err := create(draftName, mode)
	if err != nil {
		return err
	}
	if exists {
		_ = d.Chmod(mode) // undoes the umask; some file systems have no permissions
	}
	if err = errors.Join(d.complete(fill), d.Close()); err == nil {
		err = os.Rename(draftName, name)
	}
	if err != nil {
		_ = os.Remove(draftName) // the first error is the one to tell
		return err
	}
	syncFolder(folder + ".")
	return nil
}

func (d draft) complete(fill func(io.Writer) error) error {
	if err := fill(d); err != nil {
		return err
	}
	if err := d.Sync(); err != nil {
		return err
	}
	return d.appear()
}

func writeInPlace(name string, fill func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return errors.Join(fill(file), file.Close())
}

// followLinks differs from [filepath.EvalSymlinks] in that the last target need not
// exist. It does not clean paths, as ".." after a linked folder cannot be cancelled.
func followLinks(name string) string {
	const maxLinks = 255
	for range maxLinks {
		target, err := os.Readlink(name)
		if err != nil {
			break
		}
		if folder, _ := filepath.Split(name); !filepath.IsAbs(target) {
			target = folder + target
		}
		name = target
	}
	return name
}

// syncFolder makes a rename outlast a power cut, on the systems that can.
func syncFolder(name string) {
	if folder, err := os.Open(name); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
