package repotest

import (
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestSnippetsInTheDocsAreCompiled(t *testing.T) { wantProblems(t, straySnippets(t, repo)) }

func TestLinksInTheDocsResolve(t *testing.T) { wantProblems(t, brokenLinks(t, repo)) }

func TestStraySnippetsAreFound(t *testing.T) {
	sample := sampleRepo(map[string]string{
		"a/a.go":    "func f() {\n\tone()\n\ttwo()\n\tthree()\n}\n",
		"README.md": "```go\none()\n  two()\n```\n```sh\nmake\n```\n```go\none()\nthree()\n```\n",
		"docs/b.md": "- item\n  ```go\n  wo()\n  ```\n",
	})
	wantProblems(t, straySnippets(t, sample), "README.md:8:", "docs/b.md:2:")
}

func TestBrokenLinksAreFound(t *testing.T) {
	sample := sampleRepo(map[string]string{
		"README.md": "[ok](docs/b.md#whats-in-ecsworld) [ok](https://example.com) `Get[T](w)`\n" +
			"![gone](shot.png)\n[gone](docs/b.md#nothing)\n<img src=\"gone.png\">\n```\nRead[T](q)\n```\n",
		"docs/b.md": "## What's in `ecs.World`?\n[ok](../README.md) [ok](#whats-in-ecsworld)\n[ref]: README.md\n",
	})
	wantProblems(t, brokenLinks(t, sample), "README.md:2:", "README.md:3:", "README.md:4:", "docs/b.md:3:")
}

// page is a Markdown file. Both maps are keyed by line number.
type page struct {
	name     string
	prose    map[int]string
	snippets map[int]string
}

func pages(t *testing.T, fsys fs.FS) []page {
	t.Helper()
	names, err := fs.Glob(fsys, "docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	var all []page
	for _, name := range append(names, "README.md") {
		all = append(all, parsePage(name, read(t, fsys, name)))
	}
	return all
}

func parsePage(name, text string) page {
	p := page{name, map[int]string{}, map[int]string{}}
	fenceLine, language := 0, ""
	for i, line := range strings.Split(text, "\n") {
		info, isFence := strings.CutPrefix(strings.TrimSpace(line), "```")
		switch {
		case isFence && fenceLine == 0:
			fenceLine, language = i+1, strings.TrimSpace(info)
		case isFence:
			fenceLine = 0
		case fenceLine == 0:
			p.prose[i+1] = line
		case language == "go":
			p.snippets[fenceLine] += line + "\n"
		}
	}
	return p
}

// flushLeft strips indentation and puts a newline on both sides of every line,
// so that a substring search matches whole lines only.
func flushLeft(code string) string {
	lines := strings.Split(strings.TrimSpace(code), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return "\n" + strings.Join(lines, "\n") + "\n"
}

func straySnippets(t *testing.T, fsys fs.FS) (problems []string) {
	t.Helper()
	var sources []string
	for _, source := range goFiles(t, fsys) {
		sources = append(sources, flushLeft(source))
	}
	for _, p := range pages(t, fsys) {
		for line, snippet := range p.snippets {
			snippet = flushLeft(snippet)
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, snippet) }) {
				problems = append(problems, fmt.Sprintf("%s:%d: this snippet is in no Go file; take it from an Example", p.name, line))
			}
		}
	}
	return problems
}

var (
	codeSpan    = regexp.MustCompile("`[^`]*`")
	link        = regexp.MustCompile(`(?:\]\(|^\[[^\]^]+\]:\s+|\b(?:src|href)=")([^\s)"]+)`)
	heading     = regexp.MustCompile(`^#+\s+(.*\S)`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
)

func brokenLinks(t *testing.T, fsys fs.FS) (problems []string) {
	t.Helper()
	for _, p := range pages(t, fsys) {
		for line, text := range p.prose {
			for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, ""), -1) {
				if !resolves(t, fsys, p.name, match[1]) {
					problems = append(problems, fmt.Sprintf("%s:%d: the link to %s leads nowhere", p.name, line, match[1]))
				}
			}
		}
	}
	return problems
}

// resolves reports whether a link on the page from is external, or names a file
// and heading that exist.
func resolves(t *testing.T, fsys fs.FS, from, target string) bool {
	t.Helper()
	address, err := url.Parse(target)
	if err != nil || address.IsAbs() {
		return err == nil
	}
	name := from
	if address.Path != "" {
		name = path.Join(path.Dir(from), address.Path)
	}
	if _, err := fs.Stat(fsys, name); err != nil {
		return false
	}
	if address.Fragment == "" || path.Ext(name) != ".md" {
		return true
	}
	for _, line := range parsePage(name, read(t, fsys, name)).prose {
		if title := heading.FindStringSubmatch(line); title != nil && anchor(title[1]) == address.Fragment {
			return true
		}
	}
	return false
}

func anchor(title string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}
