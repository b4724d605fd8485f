// Web builds a Go program for the browser: a folder of plain files that any web server can serve.
//
//	web [-o DIR] [-serve ADDRESS] [PACKAGE]
//
// The folder gets game.wasm, Go's wasm_exec.js, tandem.js, which starts the program, and
// index.html. An index.html that is already there is kept. docs/shipping.md has the rest.
package main

import (
	"cmp"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	//go:embed page/index.html
	index []byte
	//go:embed page/files.js
	files []byte
	//go:embed page/start.js
	start []byte
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("web: ")
	dir := flag.String("o", filepath.Join("dist", "web"), "write to the folder `DIR`")
	address := flag.String("serve", "", "then serve the folder at `ADDRESS`, such as localhost:8080")
	if flag.Parse(); flag.NArg() > 1 {
		log.Fatalf("unexpected argument %q; name one package, after the flags", flag.Arg(1))
	}
	err := build(cmp.Or(flag.Arg(0), "."), *dir)
	if err == nil && *address != "" {
		err = serve(*dir, *address)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func build(pkg, dir string) error {
	if name, err := goTool("list", "-f", "{{.Name}}", pkg); err != nil {
		return err
	} else if name != "main" {
		return fmt.Errorf("%s is not one program; name the package that has func main", pkg)
	}
	if _, err := goTool("build", "-trimpath", "-ldflags=-s", "-o", filepath.Join(dir, "game.wasm"), pkg); err != nil {
		return err
	}
	root, err := goTool("env", "GOROOT")
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js")) // it must be of the release that compiled
	if err != nil {
		return err
	}
	write := func(name string, content []byte) error { return os.WriteFile(filepath.Join(dir, name), content, 0o666) }
	if _, err = os.Stat(filepath.Join(dir, "index.html")); errors.Is(err, fs.ErrNotExist) {
		err = write("index.html", index)
	}
	return errors.Join(err, write("wasm_exec.js", glue), write("tandem.js", slices.Concat(files, start)))
}

func goTool(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func serve(dir, address string) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("-serve: %w; give a free address such as localhost:8080", err)
	}
	log.Printf("serving %s at http://%s until Ctrl-C", dir, listener.Addr())
	folder := http.FileServer(http.Dir(dir))
	return http.Serve(listener, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-cache") // so that a reload gets a new build
		folder.ServeHTTP(w, r)
	}))
}
