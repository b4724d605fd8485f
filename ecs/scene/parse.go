package scene

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// parser reads JSON with comments and trailing commas. Package encoding/json
// takes neither, and keeps no positions.
type parser struct {
	document
	at int
}

// typicalBytesPerToken errs low, so that the tokens of a huge file are seldom copied.
const typicalBytesPerToken = 5

func parse(text string) (value, error) {
	p := &parser{document: document{text: text, line: 1, column: 1}}
	p.tokens = make([]token, 0, len(text)/typicalBytesPerToken)
	if err := p.value(1); err != nil {
		return value{}, err
	}
	if err := p.skipSpace(); err != nil {
		return value{}, err
	}
	if p.at < len(text) {
		return value{}, p.unexpected("the end of the file")
	}
	return value{doc: &p.document}, nil
}

func (p *parser) errorf(offset int, format string, args ...any) error {
	return &Error{Err: fmt.Errorf(format, args...), doc: &p.document, offset: offset}
}

func (p *parser) unexpected(want string) error {
	if p.at == len(p.text) {
		return p.errorf(p.at, "expected %s, but the file ends here", want)
	}
	r, size := utf8.DecodeRuneInString(p.text[p.at:])
	if r == 0 || r == utf8.RuneError && size == 1 {
		return p.notText()
	}
	if unicode.Is(unicode.Quotation_Mark, r) && r != '"' {
		return p.errorf(p.at, `expected %s, found %c; strings take straight double quotes (")`, want, r)
	}
	return p.errorf(p.at, "expected %s, found %q", want, r)
}

func (p *parser) notText() error {
	return p.errorf(p.at, "this is neither UTF-8 nor UTF-16 text; save the file as UTF-8")
}

func (p *parser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *parser) skipSpace() error {
	for {
		switch c, rest := p.peek(), p.text[p.at:]; {
		case c == ' ', c == '\n', c == '\t', c == '\r':
			p.at++
		case c != '/' && c < utf8.RuneSelf:
			return nil
		case strings.HasPrefix(rest, "//"):
			length := strings.IndexAny(rest, "\r\n")
			if length < 0 {
				length = len(rest)
			}
			p.at += length
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				return p.errorf(p.at, "this comment is never closed")
			}
			p.at += length + len("/**/")
		default:
			// Text pasted from a web page is often indented with no-break spaces.
			r, size := utf8.DecodeRuneInString(rest)
			if !unicode.IsSpace(r) {
				return nil
			}
			p.at += size
		}
	}
}

func (p *parser) value(depth int) error {
	if err := p.skipSpace(); err != nil {
		return err
	}
	switch p.peek() {
	case '{':
		return p.container('}', depth)
	case '[':
		return p.container(']', depth)
	case '"':
		return p.quoted()
	}
	return p.word()
}

func (p *parser) container(closer byte, depth int) error {
	if depth > maxNesting {
		return p.errorf(p.at, `brackets are nested deeper than the limit of %d; a deep hierarchy can use "parent"`, maxNesting)
	}
	index := len(p.tokens)
	p.tokens = append(p.tokens, token{start: uint32(p.at)})
	p.at++
	for separated := true; ; {
		if err := p.skipSpace(); err != nil {
			return err
		}
		switch c := p.peek(); {
		case c == closer:
			p.at++
			p.tokens[index].end = uint32(len(p.tokens))
			return nil
		case p.at == len(p.text):
			start := int(p.tokens[index].start)
			return p.errorf(start, "the file ends before this %q is closed", p.text[start])
		case separated:
			if err := p.item(closer == '}', depth); err != nil {
				return err
			}
		case c == ',':
			p.at++
		default:
			return p.unexpected(fmt.Sprintf("',' or %q", closer))
		}
		separated = !separated
	}
}

func (p *parser) item(keyed bool, depth int) error {
	if keyed {
		if p.peek() != '"' {
			return p.unexpected("a key in double quotes")
		}
		if err := p.quoted(); err != nil {
			return err
		}
		if err := p.skipSpace(); err != nil {
			return err
		}
		if p.peek() != ':' {
			return p.unexpected("':'")
		}
		p.at++
	}
	return p.value(depth + 1)
}

func (p *parser) quoted() error {
	start := p.at
	for p.at++; ; {
		switch c := p.peek(); {
		case c == '"':
			p.at++
			p.tokens = append(p.tokens, token{uint32(start), uint32(p.at)})
			return nil
		case c == '\n', c == '\r', p.at == len(p.text):
			return p.errorf(start, "this string is not closed on its line")
		case c == '\\':
			if err := p.escape(); err != nil {
				return err
			}
		case c < utf8.RuneSelf:
			p.at++
		default:
			_, size := utf8.DecodeRuneInString(p.text[p.at:])
			if size == 1 {
				return p.notText()
			}
			p.at += size
		}
	}
}

func (p *parser) escape() error {
	rest := p.text[p.at:]
	if _, ok := unicodeEscape(rest); !ok && (len(rest) < 2 || strings.IndexByte(escapeLetters, rest[1]) < 0) {
		return p.errorf(p.at, `this backslash starts no escape; write \\ for a backslash, and / in paths`)
	}
	p.at += 2
	return nil
}

// word reads a number, true, false or null.
func (p *parser) word() error {
	start := p.at
	for c := p.peek(); isDigit(c) || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '-' || c == '+' || c == '_'; c = p.peek() {
		p.at++
	}
	switch word := p.text[start:p.at]; {
	case word == "":
		return p.unexpected("a value")
	case isNumber(word), strings.EqualFold(word, "true"), strings.EqualFold(word, "false"), strings.EqualFold(word, "null"):
		p.tokens = append(p.tokens, token{uint32(start), uint32(p.at)})
		return nil
	case word == "NaN", strings.HasSuffix(word, "Infinity"):
		return p.errorf(start, "JSON has no number %s; write the string %[1]q", excerpt(word))
	default:
		return p.errorf(start, "%s is not a value; write numbers like -0.5 or 1e3, and put text in double quotes", excerpt(word))
	}
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// isNumber reports whether s is a number by JSON's grammar.
func isNumber(s string) bool {
	digits := func() bool {
		before := len(s)
		for s != "" && isDigit(s[0]) {
			s = s[1:]
		}
		return len(s) < before
	}
	skip := func(oneOf string) bool {
		found := s != "" && strings.IndexByte(oneOf, s[0]) >= 0
		if found {
			s = s[1:]
		}
		return found
	}
	skip("-")
	if !skip("0") && !digits() || skip(".") && !digits() {
		return false
	}
	if skip("eE") {
		skip("+-")
		return digits() && s == ""
	}
	return s == ""
}
