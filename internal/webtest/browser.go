package webtest

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"time"
)

// flags give WebGL2 on the processor, and keep Chromium from all hosts but the loopback server.
var flags = []string{
	"--headless", "--remote-debugging-pipe", "--no-first-run", "--mute-audio", "--disable-dev-shm-usage",
	"--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-watchdog", "--force-color-profile=srgb",
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
}

// Params are the parameters of a method of the DevTools protocol.
type Params = map[string]any

// Browser is a headless Chromium with one tab, and the server of its pages. It serves one goroutine.
type Browser struct {
	server   *httptest.Server
	profile  string
	process  *exec.Cmd
	stderr   bytes.Buffer
	requests io.WriteCloser
	replies  *bufio.Reader
	console  io.Writer
	session  string
	lastID   int
}

// message is a reply or an event.
type message struct {
	ID             int
	Method         string
	Params, Result json.RawMessage
	Error          *struct{ Message string }
}

// Launch starts a browser on a blank page. The console's lines are written during calls.
func Launch(site http.Handler, console io.Writer, moreFlags ...string) (*Browser, error) {
	program, err := exec.LookPath("chromium")
	if err != nil {
		return nil, fmt.Errorf("%w; `make test-web` installs it", err)
	}
	b := &Browser{console: console}
	if b.profile, err = os.MkdirTemp("", "chromium"); err != nil {
		return nil, err
	}
	b.process = exec.Command(program, slices.Concat(flags, moreFlags, []string{"--user-data-dir=" + b.profile})...)
	if os.Geteuid() == 0 { // it does not start otherwise
		b.process.Args = append(b.process.Args, "--no-sandbox")
	}
	if err := b.start(); err != nil {
		return nil, errors.Join(err, os.RemoveAll(b.profile))
	}
	b.server = httptest.NewServer(site)
	if err := b.attach(); err != nil {
		b.Close()
		return nil, fmt.Errorf("%w\n%s", err, &b.stderr)
	}
	return b, nil
}

// start runs the process, which reads requests from its descriptor 3 and answers on 4.
func (b *Browser) start() error {
	theirIn, requests, errIn := os.Pipe()
	replies, theirOut, errOut := os.Pipe()
	if err := errors.Join(errIn, errOut); err != nil {
		return err
	}
	b.requests, b.replies = requests, bufio.NewReader(replies)
	b.process.ExtraFiles, b.process.Stderr = []*os.File{theirIn, theirOut}, &b.stderr
	return errors.Join(b.process.Start(), theirIn.Close(), theirOut.Close())
}

func (b *Browser) attach() error {
	var tab struct{ TargetID, SessionID string }
	if err := b.Call("Target.createTarget", Params{"url": "about:blank"}, &tab); err != nil {
		return err
	}
	if err := b.Call("Target.attachToTarget", Params{"targetId": tab.TargetID, "flatten": true}, &tab); err != nil {
		return err
	}
	b.session = tab.SessionID
	return errors.Join(b.Call("Runtime.enable", nil, nil), b.Call("Log.enable", nil, nil), b.Call("Inspector.enable", nil, nil))
}

// Close ends the browser and the server.
func (b *Browser) Close() {
	_ = b.requests.Close() // at which Chromium shuts down
	stuck := time.AfterFunc(time.Minute, func() { _ = b.process.Process.Kill() })
	_ = b.process.Wait()
	stuck.Stop()
	b.server.Close()
	_ = os.RemoveAll(b.profile)
}

// Navigate goes to a path of the site, such as "/?scene=pyramid".
func (b *Browser) Navigate(path string) error {
	return b.Call("Page.navigate", Params{"url": b.server.URL + path}, nil)
}

// Call runs a method of the DevTools protocol, and decodes its result unless that is nil.
func (b *Browser) Call(method string, params Params, result any) error {
	b.lastID++
	request, err := json.Marshal(struct {
		ID      int    `json:"id"`
		Session string `json:"sessionId,omitempty"`
		Method  string `json:"method"`
		Params  Params `json:"params,omitempty"`
	}{b.lastID, b.session, method, params})
	if err == nil {
		_, err = b.requests.Write(append(request, 0))
	}
	for err == nil {
		var m message
		switch m, err = b.receive(); {
		case err != nil:
		case m.ID != b.lastID:
			err = b.notice(m)
		case m.Error != nil:
			err = errors.New(m.Error.Message)
		case result == nil:
			return nil
		default:
			return json.Unmarshal(m.Result, result)
		}
	}
	return fmt.Errorf("chromium: %s: %w", method, err)
}

func (b *Browser) receive() (m message, err error) {
	text, err := b.replies.ReadBytes(0)
	if err == nil {
		err = json.Unmarshal(text[:len(text)-1], &m)
	}
	return m, err
}

// exception is how the protocol describes something thrown.
type exception struct {
	Text      string
	Exception struct{ Description string }
}

func (e *exception) Error() string { return e.Text + " " + e.Exception.Description }

// notice copies an event to the console, if it belongs there.
func (b *Browser) notice(event message) error {
	var params struct {
		Args             []struct{ Value any }
		Entry            struct{ Text string }
		ExceptionDetails *exception
	}
	if err := json.Unmarshal(event.Params, &params); err != nil {
		return err
	}
	switch event.Method {
	case "Inspector.targetCrashed":
		return errors.New("the tab crashed")
	case "Log.entryAdded":
		fmt.Fprintln(b.console, params.Entry.Text)
	case "Runtime.exceptionThrown":
		fmt.Fprintln(b.console, params.ExceptionDetails)
	case "Runtime.consoleAPICalled":
		var values []any
		for _, arg := range params.Args {
			values = append(values, arg.Value)
		}
		fmt.Fprintln(b.console, values...)
	}
	return nil
}

// Eval runs JavaScript in the page, awaits its value, and decodes that unless result is nil.
func (b *Browser) Eval(script string, result any) error {
	var reply struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *exception
	}
	switch err := b.Call("Runtime.evaluate", Params{"expression": script, "awaitPromise": true, "returnByValue": result != nil}, &reply); {
	case err != nil:
		return err
	case reply.ExceptionDetails != nil:
		return fmt.Errorf("%s: %w", script, reply.ExceptionDetails)
	case result == nil:
		return nil
	}
	return json.Unmarshal(reply.Result.Value, result)
}
