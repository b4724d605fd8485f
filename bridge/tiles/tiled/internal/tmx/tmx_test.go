package tmx

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/zstd"
)

func packed(compression string, raw []byte) string {
	var out bytes.Buffer
	var w io.WriteCloser
	switch compression {
	case "gzip":
		w = gzip.NewWriter(&out)
	case "zlib":
		w = zlib.NewWriter(&out)
	case "zstd":
		w, _ = zstd.NewWriter(&out)
	default:
		return base64.StdEncoding.EncodeToString(raw)
	}
	_, _ = w.Write(raw)
	_ = w.Close()
	return base64.StdEncoding.EncodeToString(out.Bytes())
}

func raw(gids ...GID) []byte {
	out, _ := binary.Append(nil, binary.LittleEndian, gids)
	return out
}

func xmlLayer(data string) string {
	return `<map><layer name="ground" width="2" height="2">` + data + `</layer></map>`
}

func jsonLayer(keys string) string {
	return `{"layers": [{"type": "tilelayer", "width": 2, "height": 2, ` + keys + `}]}`
}

// cells returns the tiles of all of a map's top layers.
func cells(file string) (map[image.Point]GID, error) {
	m, err := Parse[Map]([]byte(file))
	if err != nil {
		return nil, err
	}
	found := map[image.Point]GID{}
	var d Decoder
	for i := range m.Layers {
		err := d.Decode(&m.Layers[i], func(area image.Rectangle, band []GID) error {
			for i, gid := range band {
				if gid != 0 {
					found[area.Min.Add(image.Pt(i%area.Dx(), i/area.Dx()))] = gid
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}

// spellings returns one layer in every form.
func spellings() map[string]string {
	data := raw(1, 0, FlipX|3, 4)
	plain := packed("", data)
	files := map[string]string{
		"CSV":               xmlLayer("<data encoding=\"csv\">\r\n1,0,\r\n2147483651,4\r\n</data>"),
		"CSV with entities": xmlLayer(`<data encoding="csv">1,0,&#xD;&#10;2147483651,4,</data>`),
		"CSV in CDATA":      xmlLayer(`<data encoding="csv"> 1,0,<!-- row --> <![CDATA[2147483651,4]]> </data>`),
		"elements":          xmlLayer(`<data> <tile gid="1"/> <tile/> <tile gid="2147483651"></tile> <tile gid="4"/> </data>`),
		"wrapped base64":    xmlLayer("<data encoding=\"base64\">" + plain[:10] + "\n   " + plain[10:] + "</data>"),
		"XML chunks": xmlLayer(`<data encoding="csv"> <chunk x="0" y="0" width="2" height="1">1,0</chunk>
			<chunk x="-1" y="1" width="3" height="1">0,2147483651,4</chunk> </data>`),
		"after an empty layer": `<map><layer><data/> </layer><layer width="2" height="2"><data encoding="csv">1,0,2147483651,4</data></layer></map>`,
		"JSON list":            jsonLayer(`"data": [1, 0, 2147483651, 4]`),
		"JSON chunks":          jsonLayer(`"startx": -1, "chunks": [{"x": -1, "width": 3, "height": 2, "data": [0, 1, 0, 0, 2147483651, 4]}]`),
	}
	for _, c := range []string{"", "gzip", "zlib", "zstd"} {
		files["XML base64 "+c] = xmlLayer(fmt.Sprintf("<data encoding=\"base64\" compression=%q>\n %s\n</data>", c, packed(c, data)))
		files["JSON base64 "+c] = jsonLayer(fmt.Sprintf(`"data": %q, "encoding": "base64", "compression": %q`, packed(c, data), c))
		files["chunks of base64 "+c] = xmlLayer(fmt.Sprintf(`<data encoding="base64" compression=%q><chunk width="2" height="1">%s</chunk>
			<chunk y="1" width="2" height="1">%s</chunk></data>`, c, packed(c, data[:8]), packed(c, data[8:])))
	}
	return files
}

func TestEveryEncodingGivesTheSameTiles(t *testing.T) {
	want := map[image.Point]GID{{0, 0}: 1, {0, 1}: FlipX | 3, {1, 1}: 4}
	for name, file := range spellings() {
		got, err := cells(file)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
}

func TestALayerOfSeveralRunsAndBandsKeepsItsPlaces(t *testing.T) {
	got, err := cells(`<map><layer width="2500" height="20"><data encoding="csv">` + strings.Repeat("0,", 49999) + `7</data></layer></map>`)
	if err != nil || len(got) != 1 || got[image.Pt(2499, 19)] != 7 {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	whole := packed("zlib", raw(1, 2, 3, 4))
	for _, c := range [][2]string{
		{" \n", "the file is empty"},
		{"\x89PNG", "neither XML nor JSON"},
		{`<tileset/>`, `not a Tiled map: the file holds a "tileset"`},
		{`{"type": "tileset"}`, `not a Tiled map: the file holds a "tileset"`},
		{`<?xml version="1.0"?>`, "the file has no <map>"},
		{"<map>\n<layer name='a'>", `line 2: layer "a": bad XML: unexpected EOF`},
		{"<map><objectgroup name='a'>\n\n<object id='7' x='1,5'/>", `line 3: layer "a": object 7: x is "1,5"; it must be a number`},
		{`<map width="99999999999999999999"/>`, `width is "99999999999999999999"; it must be smaller`},
		{`<map><objectgroup><object><polygon points="0,0 1"/></object></objectgroup></map>`, `the point "1" must be two numbers`},
		{"{\n\"width\": \"wide\"}", `line 2: "width" is the string; it must be a whole number`},
		{"{\n\n\"width\": 1,}", "line 3: bad JSON"},
		{`{"tilesets": [{"tiles": [{"id": 1.5}]}]}`, `tiles: "id" is the number 1.5`},
		{xmlLayer(`<data encoding="csv">1,2,3</data>`), "the data has 3 tiles, and 2x2 cells need 4"},
		{xmlLayer(`<data encoding="csv">1,2,3,4,5</data>`), "more tiles than its 2x2 cells"},
		{xmlLayer(`<data encoding="csv">1,2,-3,4</data>`), `cell 0,1: "-3" is not a tile's number`},
		{xmlLayer(`<data encoding="csv">1,2 3,4</data>`), `cell 1,0: "2 3" is not`},
		{xmlLayer(`<data encoding="csv">1,2,3,4294967296</data>`), `cell 1,1: "4294967296" is not`},
		{xmlLayer(`<data encoding="hex">00</data>`), `the encoding "hex" is not supported; set`},
		{xmlLayer(`<data encoding="base64" compression="lzma">AAAA</data>`), `the compression "lzma" is not supported; set`},
		{xmlLayer(`<data encoding="base64">!!!!</data>`), "the data is damaged"},
		{xmlLayer(`<data encoding="base64" compression="zlib">` + whole[:len(whole)-4] + `</data>`), "the data is damaged"},
		{xmlLayer(`<data encoding="csv"><chunk x="-16" y="0" width="2" height="1">1</chunk></data>`), "chunk at -16,0: the data has 1 tiles"},
		{xmlLayer(`<data encoding="csv"><chunk x="2000000000" width="1" height="1">1</chunk></data>`), "past the limit"},
		{`<map><layer width="100000" height="100000"><data encoding="csv">1</data></layer></map>`, "past the limit of 67108864 in a layer"},
		{`<map><layer width="-1" height="-1"><data encoding="csv">1</data></layer></map>`, "must not be negative"},
		{"<map>" + strings.Repeat("<group>", 1000), "nested over 100 deep"},
		{`{"properties": ` + strings.Repeat("[", 1000) + strings.Repeat("]", 1000) + "}", "nested over 100 deep"},
		{`{"layers": [` + strings.Repeat("{},", MaxElements) + "{}]}", "over 2000000 elements"},
	} {
		if _, err := cells(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.80s\n got %v\nwant %s", c[0], err, c[1])
		}
	}
}

func TestDataIsNotInflatedBeyondItsLayer(t *testing.T) {
	const size = 32 << 20
	for _, c := range []string{"gzip", "zlib", "zstd"} {
		file := xmlLayer(fmt.Sprintf(`<data encoding="base64" compression=%q>%s</data>`, c, packed(c, make([]byte, size))))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := cells(file)
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), "more tiles than") || used > size/2 {
			t.Errorf("%s: %v, after allocating %d bytes", c, err, used)
		}
	}
}

const propertiesXML = `<map><properties>
	<property name="a" type="class" propertytype="Gun"><properties>
		<property name="ammo" type="float" value="3"/>
		<property name="on" type="bool" value="true"/>
		<property name="tint" type="color" value="#80ff0000"/>
	</properties></property>
	<property name="b" type="list"><item type="object" value="4"/><item type="list"><item value="x"/></item></property>
	<property name="c">two
lines</property>
</properties></map>`

const propertiesJSON = `{"properties": [
	{"name": "a", "type": "class", "propertytype": "Gun", "value": {"on": true, "ammo": 3, "tint": "#80ff0000"}},
	{"name": "b", "type": "list", "value": [{"type": "object", "value": 4}, {"type": "list", "value": [{"type": "string", "value": "x"}]}]},
	{"name": "c", "type": "string", "value": "two\nlines"}]}`

func TestPropertiesAreTheSameInEveryForm(t *testing.T) {
	nested := Properties{
		{Name: "a", Type: "class", Parts: Properties{
			{Name: "ammo", Type: "float", Value: "3"}, {Name: "on", Type: "bool", Value: "true"}, {Name: "tint", Type: "color", Value: "#80ff0000"},
		}},
		{Name: "b", Type: "list", Parts: Properties{{Type: "object", Value: "4"}, {Type: "list", Parts: Properties{{Type: "string", Value: "x"}}}}},
		{Name: "c", Type: "string", Value: "two\nlines"},
	}
	for file, want := range map[string]Properties{
		propertiesXML:  nested,
		propertiesJSON: nested,
		`{"properties": {"tint": "#ff102030"}, "propertytypes": {"tint": "color"}}`: {{Name: "tint", Type: "color", Value: "#ff102030"}},
	} {
		m, err := Parse[Map]([]byte(file))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, m.All()); diff != "" {
			t.Errorf("%.40s: %s", file, diff)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, file := range spellings() {
		f.Add(file)
	}
	f.Add(propertiesXML)
	f.Add(propertiesJSON)
	f.Fuzz(func(t *testing.T, file string) {
		text := []byte(file)
		if m, err := Parse[Map](text); err == nil {
			var d Decoder
			for i := range m.Layers {
				_ = d.Decode(&m.Layers[i], func(image.Rectangle, []GID) error { return nil })
			}
		}
		if string(text) != file {
			t.Error("parsing changed the file's bytes")
		}
	})
}
