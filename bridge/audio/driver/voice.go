package driver

// The lengths of ramps, in seconds. That of a start is short, to keep a sound's attack.
const (
	startRamp  = 0.002
	changeRamp = 0.010
)

// voice is the mixer's state of a Voice.
type voice struct {
	id     VoiceID
	sound  *Sound
	loop   bool
	rate   float64 // the mixer's
	stream *stream // nil for a short sound

	samples []float32     // those at hand, not yet in the window
	window  [2][4]float32 // by channel; the voice is between the middle two
	phase   float64       // how far past the second, so 1 or more if the window must move
	stride  float64       // frames of the sound for each of the mix

	gains  [2]ramp
	fade   ramp // falls while there are no samples, during which the last is held
	paused bool
	ending bool // it goes when it is silent
	life   int  // frames left to a released voice
}

func (m *Mixer) newVoice(from Voice) voice {
	v := voice{id: from.ID, sound: from.Sound, loop: from.Loop, rate: float64(m.rate), phase: 3}
	if from.Sound.Stream != nil {
		if v.stream = m.startStream(from); !m.realTime {
			v.refill() // now, even if nothing is mixed: whether the file is still open later must not be a race
		}
	} else {
		v.samples = from.Sound.Samples[from.Offset*int64(from.Sound.Channels):]
	}
	if from.Offset == 0 {
		v.set(from, 0) // the fade does the ramping, from when there are samples
	} else {
		v.set(from, changeRamp) // it has no attack to keep, and may take over from a voice that is stopping
	}
	return v
}

func (v *voice) set(to Voice, seconds float64) {
	if v.paused = to.Pitch == 0; v.paused {
		to.Left, to.Right = 0, 0
	} else {
		v.stride = to.Pitch * float64(v.sound.Rate) / v.rate
	}
	v.gains[0].setTarget(to.Left, seconds*v.rate)
	v.gains[1].setTarget(to.Right, seconds*v.rate)
}

func (v *voice) stop() {
	v.set(Voice{}, changeRamp)
	v.ending = true
}

func (v *voice) release() {
	v.life, v.ending = int(linger.Seconds()*v.rate), true
}

// mix adds the voice to out, and reports whether there is more to come.
func (v *voice) mix(out []float32) bool {
	for i := 0; i+1 < len(out); i += 2 {
		if v.paused && v.gains[0].value == 0 && v.gains[1].value == 0 {
			return !v.ending
		}
		if v.life > 0 {
			if v.life--; v.life == 0 {
				v.stop()
			}
		}
		fed := v.advance()
		if fed {
			v.fade.setTarget(1, startRamp*v.rate)
		} else if v.fade.setTarget(0, startRamp*v.rate); v.fade.value == 0 {
			stopped := v.ending && v.paused
			return v.stream.late() && !stopped
		}
		fade, t := v.fade.next(), float32(v.phase)
		out[i] += fade * v.gains[0].next() * interpolate(&v.window[0], t)
		out[i+1] += fade * v.gains[1].next() * interpolate(&v.window[1], t)
		if fed {
			v.phase += v.stride
		}
	}
	return true
}

// advance moves the window up to the phase, and reports whether there were samples for that.
func (v *voice) advance() bool {
	for ; v.phase >= 1; v.phase-- {
		if len(v.samples) == 0 && !v.refill() {
			return false
		}
		channels := v.sound.Channels
		left, right := &v.window[0], &v.window[1]
		*left = [4]float32{left[1], left[2], left[3], v.samples[0]}
		*right = [4]float32{right[1], right[2], right[3], v.samples[channels-1]}
		v.samples = v.samples[channels:]
	}
	return true
}

func (v *voice) refill() bool {
	if v.stream != nil {
		v.samples = v.stream.next()
	} else if v.loop {
		v.samples = v.sound.Samples
	}
	return len(v.samples) > 0
}

// interpolate is the Catmull-Rom spline between the middle two samples.
func interpolate(s *[4]float32, t float32) float32 {
	if t >= 1 { // the samples have run out
		return s[2]
	}
	return s[1] + 0.5*t*(s[2]-s[0]+t*(2*s[0]-5*s[1]+4*s[2]-s[3]+t*(3*(s[1]-s[2])+s[3]-s[0])))
}

// ramp moves in a straight line to a target.
type ramp struct {
	value, target, slope float32
	left                 int
}

func (r *ramp) setTarget(target float32, frames float64) {
	if target == r.target {
		return
	}
	if r.target, r.left = target, int(frames); r.left == 0 {
		r.value = target
	} else {
		r.slope = (target - r.value) / float32(r.left)
	}
}

func (r *ramp) next() float32 {
	if r.left > 0 {
		r.left--
		r.value = r.target - r.slope*float32(r.left)
	}
	return r.value
}
