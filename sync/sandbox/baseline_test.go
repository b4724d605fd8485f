package sandbox_test

import (
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tandem2d/tandem/ecs"
	"github.com/tandem2d/tandem/ecs/schedule"
	"github.com/tandem2d/tandem/sync"
	"github.com/tandem2d/tandem/sync/sandbox"
)

func writeBaseline(t *testing.T, text string) string {
	t.Helper()
	path := tempFile(t, "base.json")
	put(t, path, text)
	return path
}

func TestABaselineFailsOnlyCountsThatGrewByATenthAndByOne(t *testing.T) {
	field := func(moving string, more ...string) outcome {
		return runSandbox(append(strings.Fields("profile -scene field -n 500 -workers 1 -warmup 20 -frames 100 -moving "+moving), more...)...)
	}
	baseline := writeBaseline(t, field("100", "-json").stdout)
	for _, moving := range []string{"100", "50", "105"} {
		if got := field(moving, "-baseline", baseline); strings.Contains(got.stderr, "render.push") {
			t.Errorf("with %s moving for 100:\n%s", moving, got.stderr)
		}
	}
	got := field("115", "-baseline", baseline, "-json")
	if got.code != exitFailure || !json.Valid([]byte(got.stdout)) {
		t.Errorf("exit code %d, with the output:\n%s", got.code, got.stdout)
	}
	wantText(t, got.stderr, "render.push sent: 115.0 a frame, from 100.0", "render.push bytes", "now/baseline")

	got = field("2", "-baseline", writeBaseline(t, field("1", "-json").stdout))
	if wantText(t, got.stderr, "render.push bytes"); strings.Contains(got.stderr, "render.push sent") {
		t.Errorf("one more a frame was judged:\n%s", got.stderr)
	}
}

func TestABaselineFailsNewAllocationsAndNewRows(t *testing.T) {
	args := []string{"profile", "-scene", dropScene, "-frames", "200", "-workers", "1"}
	report := succeed(t, append(args, "-json")...).stdout
	redirected, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(report, "\n", "\r\n"))
	args = append(args, "-baseline", writeBaseline(t, redirected))
	wantText(t, succeed(t, args...).stdout, "times are not judged")

	kept := make([]*[64]byte, 10)
	got := runWith(sandbox.Config{Setup: func(frame *sync.Frame) error {
		return frame.Systems().Add(schedule.Serial("litter", schedule.Fixed, func(_ *ecs.World, c *schedule.Context) {
			for i := range kept {
				kept[i] = new([64]byte)
			}
			c.Count(7, 0, 0)
		}))
	}}, args...)
	if wantText(t, got.stderr, "allocations: 10.", "litter visited: 7.0 a frame, from 0.0"); got.code != exitFailure {
		t.Errorf("exit code %d", got.code)
	}
}

func TestAnUnfitBaselineIsNamed(t *testing.T) {
	args := []string{"profile", "-scene", dropScene, "-warmup", "0", "-frames", "2"}
	for cause, text := range map[string]string{
		"is not a report":              succeed(t, args...).stdout,
		"without -compare":             succeed(t, append(args, "-json", "-compare")...).stdout,
		"the baseline has scene boids": succeed(t, "profile", "-json", "-scene", "boids", "-n", "3", "-frames", "2").stdout,
	} {
		wantText(t, runSandbox(append(args, "-baseline", writeBaseline(t, text))...).stderr, cause)
	}
}
