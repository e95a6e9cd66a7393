package envelope

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

var sample = Format{Magic: "PCLCTEST", Name: "test file", Version: 2}

func TestEveryTruncationAndBitFlipIsRefused(t *testing.T) {
	file := sample.Seal([]byte("payload"))
	if payload, version, err := sample.Open(file); string(payload) != "payload" || version != 2 || err != nil {
		t.Fatalf("Open = %q, %d, %v", payload, version, err)
	}
	for n := range file {
		if _, _, err := sample.Open(file[:n]); err == nil || n >= magicSize && !strings.Contains(err.Error(), "truncated") {
			t.Errorf("the first %d bytes gave %v", n, err)
		}
		for bit := range 8 {
			altered := bytes.Clone(file)
			altered[n] ^= 1 << bit
			if _, _, err := sample.Open(altered); err == nil {
				t.Errorf("flipping bit %d of byte %d went unnoticed", bit, n)
			}
		}
	}
}

func TestVersions(t *testing.T) {
	older := sample
	older.Version = 1
	if _, version, err := sample.Open(older.Seal(nil)); version != 1 || err != nil {
		t.Errorf("an older file gave version %d, %v", version, err)
	}
	if _, _, err := older.Open(sample.Seal(nil)); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a newer file gave %v", err)
	}
}

func TestPayload(t *testing.T) {
	var w Writer
	w.Int(-300)
	w.Bool(true)
	w.Text("θ")
	w.Floats([]float64{0.1, -2})
	for n := range len(w.Payload) + 1 {
		r := NewReader(w.Payload[:n])
		i, b, s, f := r.Int(), r.Bool(), r.Text(), r.Floats()
		same := i == -300 && b && s == "θ" && slices.Equal(f, []float64{0.1, -2})
		if whole := n == len(w.Payload); same != whole || (r.Close() == nil) != whole {
			t.Errorf("%d of %d bytes gave %v %v %q %v, %v", n, len(w.Payload), i, b, s, f, r.Close())
		}
	}
}
