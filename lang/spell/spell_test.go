package spell

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"pressure", "Tg", "O2_plus", "O_plus", "x"}
	for word, want := range map[string]string{
		"presure": "pressure", "perssure": "pressure", "tg": "Tg", "o_plus": "O_plus",
		"y": "", "Te": "", "volume": "", "": "",
	} {
		if got, ok := Nearest(word, names); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
