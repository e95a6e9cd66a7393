package pq

import (
	"encoding/json"

	"github.com/parquet-go/parquet-go"
)

// rangeIndex is a column of evenly spaced whole numbers, which pandas keeps in the file's metadata alone.
type rangeIndex struct {
	Kind, Name        string
	Start, Stop, Step int64
}

// findIndex returns such a column, or nil if there is none or it merely counts the rows.
func findIndex(file *parquet.File) *rangeIndex {
	text, _ := file.Lookup("pandas")
	var frame struct {
		Index []rangeIndex `json:"index_columns"`
	}
	if json.Unmarshal([]byte(text), &frame) != nil || len(frame.Index) != 1 {
		return nil
	}
	index := &frame.Index[0]
	// A program that drops rows may keep the metadata, which is then out of date.
	beyond := index.Start + file.NumRows()*index.Step - index.Stop
	if index.Kind != "range" || index.Step == 0 || beyond/index.Step != 0 || beyond*index.Step < 0 {
		return nil
	}
	if index.Name == "" {
		if index.Start == 0 && index.Step == 1 {
			return nil
		}
		index.Name = UnnamedIndex
	}
	return index
}

// UnnamedIndex is what pandas calls an index that it stores as a column.
const UnnamedIndex = "__index_level_0__"

func (x *rangeIndex) fill(values []Value, first int64) {
	for i := range values {
		values[i] = parquet.Int64Value(x.Start + (first+int64(i))*x.Step)
	}
}
