// Wasmexec runs a js/wasm program in headless Chromium, with no file system, and exits as it does.
//
//	go build -o .cache/wasmexec ./internal/webtest/wasmexec
//	GOOS=js GOARCH=wasm go test -exec "$PWD/.cache/wasmexec" -run '^Test' ./bridge/render/opengl
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/tandem2d/tandem/internal/webtest"
)

const script = `(async argv => {
	if (document.readyState == "loading") await new Promise(ready => addEventListener("DOMContentLoaded", ready));
	const go = Object.assign(new Go(), {argv});
	const {instance} = await WebAssembly.instantiateStreaming(fetch("program.wasm"), go.importObject);
	return new Promise(exit => { go.exit = exit; go.run(instance); });
})(%s)`

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: wasmexec program.wasm [arguments]")
	}
	status, err := run(os.Args[1:])
	if err != nil {
		log.Fatal(err)
	}
	os.Exit(status)
}

func run(argv []string) (status int, err error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return 0, err
	}
	site := http.NewServeMux()
	site.Handle("/wasm_exec.js", http.FileServer(http.Dir(filepath.Join(strings.TrimSpace(string(goroot)), "lib", "wasm"))))
	site.HandleFunc("/program.wasm", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/wasm")
		http.ServeFile(w, r, argv[0])
	})
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><link rel="icon" href="data:,"><script src="wasm_exec.js"></script><body>`)
	})
	browser, err := webtest.Launch(site, os.Stdout)
	if err != nil {
		return 0, err
	}
	defer browser.Close()
	if err := browser.Navigate("/"); err != nil {
		return 0, err
	}
	arguments, _ := json.Marshal(argv) // strings always encode
	err = browser.Eval(fmt.Sprintf(script, arguments), &status)
	return status, err
}
