package scene

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// toUTF8 drops a byte-order mark and converts UTF-16. Format 1 also allows UTF-16 without a mark,
// which a zero byte gives away, since a file starts with an ASCII character.
func toUTF8(data string) string {
	unmarked := encoding.Nop
	if len(data) > 1 && (data[0] == 0) != (data[1] == 0) {
		unmarked = unicode.UTF16(unicode.Endianness(data[1] == 0), unicode.IgnoreBOM) // true is little-endian
	}
	text, _, _ := transform.String(unicode.BOMOverride(unmarked.NewDecoder()), data) // these decoders never fail
	return strings.TrimLeft(text, "\ufeff")
}

// A Go string may hold bytes that are not UTF-8, which JSON cannot. Each is
// written as the lone surrogate strayByte+b, which no real text contains.
const strayByte = 0xdc00

// The letters that may follow a backslash, and what they stand for.
const escapeLetters, escapedBytes = `"\/bfnrt`, "\"\\/\b\f\n\r\t"

func appendQuoted(out []byte, s string) []byte {
	out = append(out, '"')
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			out = fmt.Appendf(out, `\u%04x`, strayByte+int(s[0]))
		case r >= ' ' && r != '"' && r != '\\':
			out = append(out, s[:size]...)
		case strings.ContainsRune(escapedBytes, r):
			out = append(out, '\\', escapeLetters[strings.IndexRune(escapedBytes, r)])
		default:
			out = fmt.Appendf(out, `\u%04x`, r)
		}
		s = s[size:]
	}
	return append(out, '"')
}

// unescape resolves the escapes of a string that the parser has accepted.
func unescape(s string) string {
	if strings.IndexByte(s, '\\') < 0 {
		return s
	}
	out := make([]byte, 0, len(s))
	for len(s) > 0 {
		switch {
		case s[0] != '\\':
			out, s = append(out, s[0]), s[1:]
		case s[1] != 'u':
			out, s = append(out, escapedBytes[strings.IndexByte(escapeLetters, s[1])]), s[2:]
		default:
			r, _ := unicodeEscape(s)
			s = s[unicodeEscapeLen:]
			low, _ := unicodeEscape(s)
			if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
				r, s = pair, s[unicodeEscapeLen:]
			}
			if r >= strayByte+utf8.RuneSelf && r <= strayByte+0xff {
				out = append(out, byte(r))
			} else {
				out = utf8.AppendRune(out, r)
			}
		}
	}
	return string(out)
}

const unicodeEscapeLen = len(`\u0000`)

// unicodeEscape reads the \uXXXX that s starts with, if it does.
func unicodeEscape(s string) (rune, bool) {
	if len(s) < unicodeEscapeLen || !strings.HasPrefix(s, `\u`) {
		return 0, false
	}
	code, err := strconv.ParseUint(s[2:unicodeEscapeLen], 16, 16)
	return rune(code), err == nil
}
