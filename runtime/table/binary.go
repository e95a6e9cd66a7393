package table

import (
	"errors"
	"io"
)

const npyMagic = "\x93NUMPY"

var errTextOnly = errors.New("only text tables can be read and written so far")

func openNPY(*File, *matcher) (source, *layout, error)     { return nil, nil, errTextOnly }
func openParquet(*File, *matcher) (source, *layout, error) { return nil, nil, errTextOnly }
func openXLSX(*File, *matcher) (source, *layout, error)    { return nil, nil, errTextOnly }
func writeNPY(io.Writer, *spool) error                     { return errTextOnly }
func writeParquet(io.Writer, *spool) error                 { return errTextOnly }
