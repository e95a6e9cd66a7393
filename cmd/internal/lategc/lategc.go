// Package lategc puts off the first garbage collection, so that a short command ends without one.
//
// The libraries' own tables fill the 4 MB at which Go would start. This package
// imports none of them, and so is initialised before the largest.
package lategc

import (
	"runtime"
	"runtime/debug"
)

func init() {
	const percentFor16MB = 400
	usual := debug.SetGCPercent(percentFor16MB)
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
