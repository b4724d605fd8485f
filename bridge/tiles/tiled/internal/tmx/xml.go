package tmx

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

func parseXML(file []byte, kind string, into any) error {
	t := &tokens{file: file, rest: bytes.NewReader(file), root: kind}
	t.lexer = xml.NewDecoder(t.rest)
	t.lexer.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil } // it is UTF-8 by now
	err := xml.NewTokenDecoder(t).Decode(into)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New("bad XML: " + syntax.Msg)
	} else if number, ok := errors.AsType[*strconv.NumError](err); ok {
		err = t.badAttribute(number)
	} else if errors.Is(err, io.EOF) {
		err = fmt.Errorf("the file has no <%s>", kind)
	}
	return errorAt(file, t.offset(), fmt.Errorf("%s%w", t.path(), err))
}

// tokens stands between the lexer and the decoder of encoding/xml. It holds the limits,
// knows where in the file an error is, and hands tile data on as a slice of the file:
// the lexer would copy those megabytes byte by byte. Its text stays valid for good.
type tokens struct {
	file     []byte
	rest     *bytes.Reader // the lexer reads it byte by byte
	lexer    *xml.Decoder
	root     string
	open     []xml.StartElement
	elements int
}

func (t *tokens) offset() int { return len(t.file) - t.rest.Len() }

func (t *tokens) inData() bool {
	n := len(t.open)
	return n > 0 && (t.open[n-1].Name.Local == "data" || t.open[n-1].Name.Local == "chunk")
}

func (t *tokens) Token() (xml.Token, error) {
	if text := t.plainData(); len(text) > 0 {
		_, err := t.rest.Seek(int64(len(text)), io.SeekCurrent)
		return xml.CharData(text), err
	}
	token, err := t.lexer.RawToken()
	switch token := token.(type) {
	case xml.StartElement:
		if token.Name.Local != "tile" || !t.inData() {
			t.elements++
		}
		switch {
		case len(t.open) == 0 && token.Name.Local != t.root:
			return nil, wrongKind(token.Name.Local, t.root)
		case len(t.open) == MaxDepth:
			return nil, errTooDeep
		case t.elements > MaxElements:
			return nil, errTooMany
		}
		t.open = append(t.open, token)
	case xml.EndElement:
		t.open = t.open[:max(0, len(t.open)-1)]
	case xml.CharData:
		return token.Copy(), err
	}
	return token, err
}

// plainData returns the tile data that comes next, unless it has entities for the lexer to expand.
func (t *tokens) plainData() []byte {
	// After text the lexer holds the next "<", and after "/>" it has an element to close.
	if read := t.file[:t.offset()]; !t.inData() || !bytes.HasSuffix(read, []byte(">")) || bytes.HasSuffix(read, []byte("/>")) {
		return nil
	}
	text, _, _ := bytes.Cut(t.file[t.offset():], []byte("<"))
	if bytes.IndexByte(text, '&') >= 0 {
		return nil
	}
	return text
}

// path names the innermost open layer or tileset, and the object or tile in it.
func (t *tokens) path() string {
	var outer, inner string
	for _, e := range t.open {
		switch name := attribute(e, "name"); e.Name.Local {
		case "layer", "objectgroup", "imagelayer", "group":
			if inner == "" {
				outer = fmt.Sprintf("layer %q: ", name)
			}
		case "tileset":
			outer = fmt.Sprintf("tileset %q: ", name)
		case "object", "tile":
			if id := attribute(e, "id"); id != "" && inner == "" {
				inner = fmt.Sprintf("%s %s: ", e.Name.Local, id)
			}
		}
	}
	return outer + inner
}

func (t *tokens) badAttribute(err *strconv.NumError) error {
	want := "a whole number"
	switch {
	case errors.Is(err, strconv.ErrRange):
		want = "smaller"
	case err.Func == "ParseFloat":
		want = "a number"
	case err.Func == "ParseBool":
		want = "0 or 1"
	}
	if n := len(t.open); n > 0 {
		for _, a := range t.open[n-1].Attr {
			if strings.TrimSpace(a.Value) == err.Num {
				return fmt.Errorf("%s is %.40q; it must be %s", a.Name.Local, err.Num, want)
			}
		}
	}
	return err
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// A Flag is true or false. Files spell it as a word or a digit, or by an element's being there.
type Flag bool

// UnmarshalXML sets the flag.
func (f *Flag) UnmarshalXML(d *xml.Decoder, _ xml.StartElement) error {
	*f = true
	return d.Skip()
}

// UnmarshalXML adds the element if it is a layer.
func (all *Layers) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	switch kind := start.Name.Local; kind {
	case "layer":
		*all = append(*all, Layer{Type: TileLayer})
	case ObjectLayer, ImageLayer, GroupLayer:
		*all = append(*all, Layer{Type: kind})
	default:
		return d.Skip()
	}
	return d.DecodeElement(&(*all)[len(*all)-1], &start)
}

// UnmarshalXML reads an attribute such as "0,0 16,-8.5".
func (p *Points) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	for pair := range strings.FieldsSeq(attribute(start, "points")) {
		left, right, _ := strings.Cut(pair, ",")
		x, badX := strconv.ParseFloat(left, 64)
		y, badY := strconv.ParseFloat(right, 64)
		if cmp.Or(badX, badY) != nil {
			return fmt.Errorf("the point %.40q must be two numbers with a comma between them", pair)
		}
		*p = append(*p, Point{x, y})
	}
	return d.Skip()
}

// UnmarshalXML keeps the text of <data> as it is, and that of its chunks.
func (data *Data) UnmarshalXML(d *xml.Decoder, start xml.StartElement) error {
	data.encoding, data.compression = attribute(start, "encoding"), attribute(start, "compression")
	return data.read(d)
}

// read takes all up to the end of a <data> or <chunk>.
func (data *Data) read(d *xml.Decoder) error {
	for {
		token, err := d.Token()
		switch token := token.(type) {
		case xml.EndElement:
			return nil
		case xml.CharData:
			if text := bytes.TrimSpace(token); data.text == nil {
				data.text = text[:len(text):len(text)] // an append must not write to the file
			} else {
				data.text = append(data.text, text...)
			}
		case xml.StartElement:
			err = data.readChild(d, token)
		}
		if err != nil {
			return err
		}
	}
}

func (data *Data) readChild(d *xml.Decoder, child xml.StartElement) (err error) {
	switch child.Name.Local {
	case "tile": // the oldest form, which is turned into CSV
		data.text = append(append(data.text, cmp.Or(attribute(child, "gid"), "0")...), ',')
	case "chunk":
		var c Chunk
		for i, into := range []*int{&c.X, &c.Y, &c.Width, &c.Height} {
			if *into, err = strconv.Atoi(cmp.Or(attribute(child, [...]string{"x", "y", "width", "height"}[i]), "0")); err != nil {
				return err
			}
		}
		err = c.Data.read(d)
		data.chunks = append(data.chunks, c)
		return err
	}
	return d.Skip()
}
