// Package springmass is two masses on two springs: the laws that predictions of
// their motion must obey, and a simulator that gives true data.
package springmass

import _ "embed"

// Law is the text of springmass.law.
//
//go:embed springmass.law
var Law string
