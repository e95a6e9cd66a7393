package main

import (
	"fmt"
	"regexp"
)

// Predicates of VCMPPS, and masks of a float32.
const (
	equal     = 0x00
	notEqual  = 0x04
	less      = 0x11
	notLess   = 0x15
	magnitude = 0x7fffffff
	sign      = 0x80000000
)

// narrowRegister matches the names that op widens in AVX-512 code.
var narrowRegister = regexp.MustCompile(`\bY(\d+)\b`)

// widely writes body in AVX-512.
func (w *writer) widely(body func()) {
	w.wide = true
	body()
	w.wide = false
}

// newLabel returns a name that no other label has.
func (w *writer) newLabel(name string) string {
	w.labels++
	return fmt.Sprint(name, w.labels)
}

// ifWide writes body in AVX-512, to run only where that is in use.
func (w *writer) ifWide(body func()) {
	skip := w.newLabel("narrow")
	w.op("CMPB ·wide(SB), $0")
	w.op("JEQ %s", skip)
	w.widely(body)
	w.label(skip)
}

// broadcast fills a register, at the full width in use, with one number.
func (w *writer) broadcast(precision, src, dst string) {
	fill := func() { w.op("VBROADCASTS%s %s, %s", precision, src, dst) }
	fill()
	w.ifWide(fill)
}

// vectors runs body on each vector, with AX counting up to the register count by
// step for each 256 bits. AVX-512 does what it can, and AVX2 the rest. It overwrites R13.
func (w *writer) vectors(count string, step int, body func()) {
	loop := func(limit string, step int) {
		top, end := w.newLabel("loop"), w.newLabel("end")
		w.op("CMPQ AX, %s", limit)
		w.op("JGE %s", end)
		w.label(top)
		body()
		w.op("ADDQ $%d, AX", step)
		w.op("CMPQ AX, %s", limit)
		w.op("JLT %s", top)
		w.label(end)
	}
	w.op("XORQ AX, AX")
	w.ifWide(func() {
		w.op("LEAQ -%d(%s), R13", step, count)
		loop("R13", 2*step)
	})
	loop(count, step)
}

// keepIf sets dst, which is not value, to value where a and b meet the predicate, and to zero elsewhere.
func (w *writer) keepIf(precision, a string, predicate int, b, value, dst string) {
	if w.wide {
		w.op("VCMPP%s $%d, %s, %s, K2", precision, predicate, b, a)
		w.op("VMOVUP%s.Z %s, K2, %s", precision, value, dst)
		return
	}
	w.op("VCMPP%s $%d, %s, %s, %s", precision, predicate, b, a, dst)
	w.op("VANDPS %s, %[2]s, %[2]s", value, dst)
}
