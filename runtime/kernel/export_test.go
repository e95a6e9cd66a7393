package kernel

import "github.com/pclc/pclc/runtime/kernel/internal/interp"

// Interpreted returns what Compile does when the system refuses it executable memory.
func Interpreted(s Spec, backend Backend) *Kernel {
	k := Compile(s, backend)
	k.portable = interp.Compile(s.source(), k.lanes)
	return k
}
