package scene

import (
	"encoding/binary"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// toUTF8 drops a byte-order mark and converts UTF-16. Without a mark, a zero
// byte gives UTF-16 away, since a file starts with an ASCII character.
func toUTF8(data string) string {
	switch {
	case strings.HasPrefix(data, "\xff\xfe"), len(data) > 1 && data[0] != 0 && data[1] == 0:
		data = fromUTF16(data, binary.LittleEndian)
	case strings.HasPrefix(data, "\xfe\xff"), len(data) > 1 && data[0] == 0 && data[1] != 0:
		data = fromUTF16(data, binary.BigEndian)
	}
	return strings.TrimLeft(data, "\ufeff")
}

func fromUTF16(data string, order binary.ByteOrder) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = order.Uint16([]byte(data[2*i : 2*i+2]))
	}
	return string(utf16.Decode(units))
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
