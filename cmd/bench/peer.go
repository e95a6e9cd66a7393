package main

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// timing is what one contestant did: seconds per row at each size, and its answers to the problem's rows.
type timing struct {
	name    string
	seconds []float64
	answers []float64
}

// job is the settings that a function in peers/ reads.
type job map[string]any

// python runs a function of peers/, named as module.function, on rows of the given width.
func (b *bench) python(name, function string, cores int, settings job, rows []float64, width int) timing {
	dir := must(os.MkdirTemp(b.scratch, "job"))
	defer func() { check(os.RemoveAll(dir)) }()
	settings["width"] = width
	check(os.WriteFile(filepath.Join(dir, "job.json"), must(json.Marshal(settings)), 0o600))
	writeFloats(filepath.Join(dir, "rows.f64"), rows)
	run(b.interpreter, "-B", "cmd/bench/peers/main.py", function, dir, strconv.Itoa(cores))
	t := timing{name: name, answers: readFloats(filepath.Join(dir, "answers.f64"))}
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "seconds.json"))), &t.seconds))
	return t
}

func run(program string, args ...string) []byte {
	output, err := exec.Command(program, args...).CombinedOutput()
	if err != nil {
		check(fmt.Errorf("%s %v: %w\n%s", program, args, err, output))
	}
	return output
}

func writeFloats(path string, values []float64) {
	check(os.WriteFile(path, must(binary.Append(nil, binary.NativeEndian, values)), 0o600))
}

func readFloats(path string) []float64 {
	data := must(os.ReadFile(path))
	values := make([]float64, len(data)/8)
	must(binary.Decode(data, binary.NativeEndian, values))
	return values
}

// agreement returns the share of theirs whose rows are within tolerance of ours,
// relative to each column's largest value. theirs may have fewer rows.
func agreement(ours, theirs []float64, width int, tolerance float64) float64 {
	sizes := make([]float64, width)
	for i, v := range ours {
		if size := &sizes[i%width]; math.Abs(v) > *size {
			*size = math.Abs(v)
		}
	}
	rows, same := len(theirs)/width, 0
next:
	for row := range rows {
		for i, size := range sizes {
			if !(math.Abs(ours[row*width+i]-theirs[row*width+i]) <= tolerance*size) {
				continue next
			}
		}
		same++
	}
	return float64(same) / float64(rows)
}
