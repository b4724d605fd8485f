// Api writes api.txt, the listing of what Tandem promises: the exported names of
// the library's packages, and the sandbox's commands and flags. "make api" runs it,
// and it refuses if the code breaks what is listed.
//
// Its tests fail if the code breaks the listing or has anything that is not in it.
//
// The listing is Go declarations without bodies, and is also apidiff's baseline.
// Being source, unlike export data, it holds no paths and any later Go can read it.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// listingFile is relative to the module's root.
const listingFile = "internal/api/api.txt"

func main() {
	if err := update("."); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func update(root string) error {
	if err := check(root); err != nil {
		return err
	}
	current, err := list(root)
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(root, listingFile), []byte(current.String()), 0o666); err != nil {
		return err
	}
	return check(root) // shows that the new listing compiles, and is true to the code
}

func check(root string) error {
	text, err := os.ReadFile(filepath.Join(root, listingFile))
	if err != nil {
		return err
	}
	broken, err := incompatibilities(root, parseListing(string(text)))
	if len(broken) > 0 {
		return fmt.Errorf("these changes break what %s promises; undo them, or add new names beside the old:\n%s", listingFile, strings.Join(broken, "\n"))
	}
	return err
}
