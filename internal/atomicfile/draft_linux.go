package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

// createDraft keeps the draft nameless until it is complete, so that a program
// that is killed leaves nothing behind. That needs /proc and a file system that can.
func createDraft(name string, mode fs.FileMode) (draft, error) {
	const openFiles = "/proc/self/fd/"
	if _, err := os.Stat(openFiles); err != nil {
		return createNamedDraft(name, mode)
	}
	folder, _ := filepath.Split(name)
	file, err := os.OpenFile(folder+".", os.O_WRONLY|unix.O_TMPFILE, mode)
	if err != nil {
		return createNamedDraft(name, mode)
	}
	return draft{file, func() error {
		return unix.Linkat(unix.AT_FDCWD, openFiles+strconv.Itoa(int(file.Fd())), unix.AT_FDCWD, name, unix.AT_SYMLINK_FOLLOW)
	}}, nil
}
