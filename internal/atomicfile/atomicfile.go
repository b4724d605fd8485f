// Package atomicfile replaces a file so that, whatever happens to the program
// or the disk, it is either as it was or complete.
package atomicfile

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write gives the file name what fill writes, by renaming a draft over it. A file that
// exists keeps its permissions, a symbolic link is followed, and a read-only file is
// refused. A pipe, a device or a descriptor such as /dev/stdout is appended to instead.
//
// A write that failed is reported even if fill ignores it. An error is an [*fs.PathError].
func Write(name string, fill func(io.Writer) error) error {
	return named(name, write(name, fill, replace))
}

// Stream is [Write] without the draft, for a file that is of use before it is complete.
func Stream(name string, fill func(io.Writer) error) error {
	return named(name, write(name, fill, overwrite))
}

// ReadOnly reports whether a file is marked so. The system would let root write it all the same.
func ReadOnly(info fs.FileInfo) bool { return info.Mode().IsRegular() && info.Mode()&0o200 == 0 }

func named(name string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err // it may name the draft
	}
	return &fs.PathError{Op: "save", Path: name, Err: err}
}

// write leaves an ordinary file to store, whose old is nil if the file is new.
func write(name string, fill func(io.Writer) error, store func(name string, old fs.FileInfo, fill func(io.Writer) error) error) error {
	target, isDescriptor := followLinks(name)
	old, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return store(target, nil, fill)
	case err != nil:
		return err
	case ReadOnly(old):
		return fs.ErrPermission
	}
	identifiable := isDescriptor || old.Mode().IsRegular() // Windows cannot tell one device from another
	// Opened again, these would have a second position, from which the program's own output would overwrite this.
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err == nil && identifiable && os.SameFile(info, old) {
			return fillFile(stream, fill)
		}
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND, 0) // a rename would ask only the folder for permission
	if err != nil {
		return err
	}
	if isDescriptor || !old.Mode().IsRegular() {
		return cmp.Or(fillFile(file, fill), file.Close())
	}
	_ = file.Close() // nothing was written
	return store(target, old, fill)
}

func overwrite(name string, _ fs.FileInfo, fill func(io.Writer) error) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	return cmp.Or(fillFile(file, fill), file.Close())
}

func replace(name string, old fs.FileInfo, fill func(io.Writer) error) error {
	folder, _ := filepath.Split(name)
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	draft, err := os.OpenFile(folder+".tandem-"+rand.Text()+".tmp", os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		_ = draft.Chmod(mode) // undoes the umask; some file systems have no permissions
	}
	if err = cmp.Or(fillFile(draft, fill), draft.Sync(), draft.Close()); err == nil {
		err = os.Rename(draft.Name(), name)
	}
	if err != nil {
		_ = os.Remove(draft.Name()) // the first error is the one to tell
		return err
	}
	syncFolder(folder + ".")
	return nil
}

func fillFile(file *os.File, fill func(io.Writer) error) error {
	buffer := bufio.NewWriter(file) // which remembers its first error
	return cmp.Or(fill(buffer), buffer.Flush())
}

// followLinks differs from [filepath.EvalSymlinks] in that the last target need not exist,
// and it stops at a descriptor. It does not clean paths, as ".." after a linked folder cannot be cancelled.
func followLinks(name string) (target string, isDescriptor bool) {
	const maxLinks = 255
	descriptors, _ := os.Stat("/dev/fd") // nil where there is none
	for range maxLinks {
		folder, _ := filepath.Split(name)
		if info, err := os.Stat(folder + "."); err == nil && os.SameFile(info, descriptors) {
			return name, true
		}
		next, err := os.Readlink(name)
		if err != nil {
			break
		}
		if name = next; !filepath.IsAbs(next) {
			name = folder + next
		}
	}
	return name, false
}

// syncFolder makes a rename outlast a power cut, on the systems that can.
func syncFolder(name string) {
	if folder, err := os.Open(name); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
