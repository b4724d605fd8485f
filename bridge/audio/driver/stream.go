package driver

// chunksAhead is how many of a stream's chunks may wait for the mixer.
const chunksAhead = 8

// stream decodes a long sound ahead of its voice, on a goroutine of its own.
type stream struct {
	chunks   chan []float32
	done     chan struct{}
	realTime bool
	ended    bool
}

func (m *Mixer) startStream(v Voice) *stream {
	s := &stream{chunks: make(chan []float32, chunksAhead), done: make(chan struct{}), realTime: m.realTime}
	m.streams.Go(func() {
		defer close(s.chunks)
		var ring [chunksAhead + 2][]float32 // those waiting, the one being mixed, and the one being filled
		turn := 0
		v.Sound.Stream(v.Offset, v.Loop, func(samples []float32) bool {
			turn = (turn + 1) % len(ring)
			ring[turn] = append(ring[turn][:0], samples...)
			select {
			case s.chunks <- ring[turn]:
				return true
			case <-s.done:
				return false
			}
		})
	})
	return s
}

// next returns more samples, or none if the stream is late or has ended.
func (s *stream) next() []float32 {
	var chunk []float32
	open := true
	if s.realTime {
		select {
		case chunk, open = <-s.chunks:
		default:
		}
	} else {
		chunk, open = <-s.chunks
	}
	s.ended = !open
	return chunk
}

// late reports whether more may come after next has returned nothing. Like close, it takes the nil stream of a short sound.
func (s *stream) late() bool { return s != nil && !s.ended }

func (s *stream) close() {
	if s != nil {
		close(s.done)
	}
}
