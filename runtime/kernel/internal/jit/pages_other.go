//go:build !unix && !windows

package jit

import "errors"

func install([]byte) ([]byte, error) { return nil, errors.ErrUnsupported }

func release([]byte) {}
