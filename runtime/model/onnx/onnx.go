// Package onnx predicts with regression models in the ONNX format, as PyTorch
// and scikit-learn write them.
//
// Reading a file works out every shape for one row, and translates the graph to
// a plan of SIMD operations across rows. So a file is checked whole before any
// of it runs, and the batch size and output shapes that it declares do not matter.
package onnx

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pclc/pclc/runtime/internal/envelope"
	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// MaxSize is the most bytes that a model may have, with its side files.
const MaxSize = 500 << 20

var errTooLarge = fmt.Errorf("the model is larger than the limit of %d MB", MaxSize>>20)

// Model is an ONNX model. A row of its inputs is the columns of each input
// tensor in turn, and likewise for its outputs.
type Model struct {
	// Inputs and Outputs describe the tensors.
	Inputs, Outputs []Tensor

	plan plan.Plan
	file []byte
	// pieces are what was read from side files, in order.
	pieces [][]byte
}

// Tensor is an input or output, with its number of columns.
type Tensor struct {
	Name  string
	Width int
}

// Read reads an ONNX file. Any side files with its weights must lie within its folder.
func Read(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if info, err := f.Stat(); err == nil && info.Size() > MaxSize {
		return nil, fmt.Errorf("%s: %w", path, errTooLarge)
	}
	file, err := io.ReadAll(io.LimitReader(f, MaxSize))
	if err != nil {
		return nil, err
	}
	room := MaxSize - int64(len(file))
	m, err := load(file, func(location string, offset, length int64) ([]byte, error) {
		if room -= length; room < 0 {
			return nil, errTooLarge
		}
		return readPiece(filepath.Dir(path), location, offset, length)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func readPiece(folder, location string, offset, length int64) ([]byte, error) {
	if !filepath.IsLocal(location) {
		return nil, errors.New("it is not within the model's folder")
	}
	root, err := os.OpenRoot(folder) // which also stops links that lead out of it
	if err != nil {
		return nil, err
	}
	defer root.Close()
	switch info, err := root.Stat(location); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errors.New("it is missing; keep it beside the model, under that name")
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a plain file")
	case info.Size()-length < offset:
		return nil, fmt.Errorf("it is cut short, at %d bytes", info.Size())
	}
	f, err := root.Open(location)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	piece := make([]byte, length)
	_, err = f.ReadAt(piece, offset)
	return piece, err
}

func load(file []byte, side wire.SideReader) (*Model, error) {
	m, size := &Model{file: file}, len(file)
	parsed, err := wire.Parse(file, func(location string, offset, length int64) ([]byte, error) {
		piece, err := side(location, offset, length)
		m.pieces, size = append(m.pieces, piece), size+len(piece)
		return piece, err
	})
	if err != nil {
		return nil, err
	}
	if err := m.translate(parsed, size); err != nil {
		return nil, err
	}
	return m, nil
}

// Encode returns the model with its side files' weights, for [Decode].
func (m *Model) Encode() []byte {
	var w envelope.Writer
	w.Bytes(m.file)
	for _, piece := range m.pieces {
		w.Bytes(piece)
	}
	return w.Payload
}

// Decode reads what [Model.Encode] wrote, and checks it as [Read] does. The model shares data's memory.
func Decode(data []byte) (*Model, error) {
	r := envelope.NewReader(data)
	m, err := load(r.Bytes(), func(string, int64, int64) ([]byte, error) { return r.Bytes(), r.Err() })
	if err != nil {
		return nil, err
	}
	return m, r.Close()
}

// Widths returns the lengths of a row of inputs and of outputs.
func (m *Model) Widths() (in, out int) { return width(m.Inputs), width(m.Outputs) }

func width(tensors []Tensor) (sum int) {
	for _, t := range tensors {
		sum += t.Width
	}
	return sum
}

// Predict fills rows of outputs from rows of inputs. It is safe for concurrent
// use, and a row's result does not depend on the other rows.
func (m *Model) Predict(inputs, outputs []float64) error {
	if in, out := m.Widths(); len(inputs)%in != 0 || len(outputs) != len(inputs)/in*out {
		return fmt.Errorf("%d input values and %d output values are not the same number of rows of %d and %d", len(inputs), len(outputs), in, out)
	}
	m.plan.Run(inputs, outputs)
	return nil
}
