package sandbox_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// jsonReport spells the published keys out, so that renaming one fails here.
type jsonReport struct {
	Scene, Physics, Render, Sync string
	Entities, Frames             int
	HeapBytes                    int `json:"heap_bytes"`
	Frame                        map[string]float64
	Passes                       []jsonPass
}

type jsonPass struct {
	Name, Kind           string
	Visited, Sent, Bytes float64
}

func (r jsonReport) pass(name string) jsonPass {
	return r.Passes[slices.IndexFunc(r.Passes, func(p jsonPass) bool { return p.Name == name })]
}

func profileAs[T any](t *testing.T, args string) (decoded T) {
	t.Helper()
	if err := json.Unmarshal([]byte(succeed(t, strings.Fields("profile -json "+args)...).stdout), &decoded); err != nil {
		t.Fatal(err)
	}
	return decoded
}

func TestProfileAsJSONCountsTheFramesAfterTheWarmUp(t *testing.T) {
	got := profileAs[jsonReport](t, "-scene field -n 2000 -moving 10 -warmup 2 -frames 7")
	want := jsonReport{"field", "box2d", "null", "dirty", 2004, 7, max(got.HeapBytes, 1), got.Frame, got.Passes}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, key := range []string{"mean_ns", "p50_ns", "p99_ns", "max_ns", "allocs"} {
		if _, ok := got.Frame[key]; !ok {
			t.Errorf("the frame has no %q", key)
		}
	}
	if push := got.pass("render.push"); push.Kind != "bridge" || push.Sent != 10 || push.Bytes == 0 {
		t.Errorf("moving 10 sprites gave %+v", push)
	}
	if got.pass("field.move").Kind != "user" || got.Passes[len(got.Passes)-1].Name != "other" {
		t.Errorf("the rows are %+v", got.Passes)
	}
}

func TestSleepFalseKeepsBodiesAwake(t *testing.T) {
	const args = "-scene sleepers -n 30 -moving 0 -frames 2 "
	asleep, awake := profileAs[jsonReport](t, args).pass("physics.writeback"), profileAs[jsonReport](t, args+"-sleep=false").pass("physics.writeback")
	if asleep.Visited != 0 || awake.Visited != 30 {
		t.Errorf("write-back visits %v bodies, and %v with -sleep=false; want 0 and 30", asleep.Visited, awake.Visited)
	}
}

func TestCompareRunsBothModes(t *testing.T) {
	const args = "-compare -scene field -n 500 -moving 10 -warmup 1 -frames 3"
	got := profileAs[map[string]jsonReport](t, args)
	dirty, full := got["dirty"].pass("render.push"), got["full"].pass("render.push")
	if dirty.Sent != 10 || full.Sent != 10 || dirty.Visited > 20 || full.Visited < 500 {
		t.Errorf("dirty %+v, full %+v", dirty, full)
	}
	wantText(t, succeed(t, strings.Fields("profile "+args)...).stdout, "full/dirty", "render.push", "frame")
}

func TestProfileAsATableAndItsFiles(t *testing.T) {
	cpu, shot := tempFile(t, "cpu.prof"), tempFile(t, "shot.png")
	got := succeed(t, "profile", "-scene", dropScene, "-warmup", "0", "-frames", "3", "-size", "32x20", "-cpuprofile", cpu, "-screenshot", shot)
	wantText(t, got.stdout, "3 entities, 3 frames, physics box2d, render soft, sync dirty", "physics.step", "p99")
	if !strings.HasPrefix(readText(t, cpu), "\x1f\x8b") {
		t.Error("the CPU profile is not in pprof's format")
	}
	readPicture(t, shot)
}

func TestProfileOfZeroFramesOnlyLoads(t *testing.T) {
	if got := profileAs[jsonReport](t, "-scene pyramid -n 10 -frames 0"); got.Frames != 0 || got.Entities != 13 {
		t.Errorf("%d frames and %d entities, want 0 and 13", got.Frames, got.Entities)
	}
}

func TestTraceCoversTheCountedFramesAndThePageKeepsNamesAsText(t *testing.T) {
	scene, trace, page := tempFile(t, "a&b.json"), tempFile(t, "trace.json"), tempFile(t, "report.html")
	put(t, scene, readText(t, dropScene))
	got := succeed(t, "profile", "-scene", scene, "-warmup", "2", "-frames", "3", "-trace", trace, "-html", page)
	if text := readText(t, trace); !json.Valid([]byte(text)) || strings.Count(text, `"name":"physics.step"`) != 3 {
		t.Errorf("the trace is not of three frames:\n%s", text)
	}
	wantText(t, readText(t, page), "a&amp;b.json</h1>", "3 entities", "The last 3 frames", "physics.step")
	if strings.Contains(got.stderr, "\r") {
		t.Errorf("a progress line went to something other than a terminal: %q", got.stderr)
	}
}

func TestFindingsReachTheComparisonAndItsPage(t *testing.T) {
	page := tempFile(t, "report.html")
	got := succeed(t, append(strings.Fields("profile -compare -scene field -n 20000 -moving 20000 -warmup 1 -frames 60 -html"), page)...)
	wantText(t, got.stdout, "Findings:", "of the 20004 entities change")
	wantText(t, readText(t, page), "sync dirty", "sync full", "of the 20004 entities change")
}
