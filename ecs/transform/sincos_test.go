package transform

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestSincosAgreesWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	angles := []float64{0, 1e-300, 1 << 19, -1e18}
	for eighth := -64; eighth <= 64; eighth++ {
		angles = append(angles, float64(eighth)*math.Pi/4)
	}
	for range 100_000 {
		angles = append(angles, random.NormFloat64()*math.Pow(10, float64(random.IntN(9)-2)))
	}
	for _, angle := range angles {
		sin, cos := sincos(angle)
		if wantSin, wantCos := math.Sincos(angle); !(max(math.Abs(sin-wantSin), math.Abs(cos-wantCos)) <= 3e-16) {
			t.Fatalf("sincos(%v) = %v, %v; want %v, %v", angle, sin, cos, wantSin, wantCos)
		}
	}
	for _, angle := range []float64{math.NaN(), math.Inf(1)} {
		if sin, cos := sincos(angle); !math.IsNaN(sin) || !math.IsNaN(cos) {
			t.Errorf("sincos(%v) = %v, %v; want NaN", angle, sin, cos)
		}
	}
}

func BenchmarkSincos(b *testing.B) {
	random, angles := rand.New(rand.NewPCG(1, 1)), make([]float64, 1<<16)
	for i := range angles {
		angles[i] = random.NormFloat64() * 3
	}
	for name, f := range map[string]func(float64) (float64, float64){"ours": sincos, "math": math.Sincos} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f(angles[i%len(angles)])
			}
		})
	}
}
