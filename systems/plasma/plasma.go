// Package plasma is a DC glow discharge in oxygen: the laws that predictions of
// it must obey, and a simulator that gives true data.
package plasma

import _ "embed"

// Law is the text of plasma.law.
//
//go:embed plasma.law
var Law string
