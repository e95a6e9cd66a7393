package program

// Prune drops the nodes that the program does not use. It is the last step of building one.
func (p *Program) Prune() {
	var roots []Ref
	p.eachRef(func(r *Ref) { roots = append(roots, *r) })
	needed := p.Graph.Reachable(append(roots, Zero, One)...)
	moved, kept := make([]Ref, len(needed)), &Graph{}
	for i, n := range p.Graph.Nodes {
		if !needed[i] {
			continue
		}
		if n.Op.Arity() > 0 {
			n.A, n.B, n.C = moved[n.A], moved[n.B], moved[n.C]
		}
		moved[i], kept.Nodes = Ref(len(kept.Nodes)), append(kept.Nodes, n)
	}
	p.Graph = kept
	p.eachRef(func(r *Ref) {
		if *r != None {
			*r = moved[*r]
		}
	})
}

// eachRef visits every Ref that the program holds outside its graph.
func (p *Program) eachRef(visit func(*Ref)) {
	all := func(refs ...*Ref) {
		for _, r := range refs {
			visit(r)
		}
	}
	function := func(f *Function) {
		visit(&f.Value)
		for i := range f.Gradient {
			visit(&f.Gradient[i].Value)
		}
		for i := range f.Hessian {
			visit(&f.Hessian[i].Value)
		}
	}
	for i := range p.Outputs {
		v := &p.Outputs[i]
		all(&v.Lower, &v.Upper, &v.Sigma, &v.Guess)
	}
	for i := range p.Laws {
		law := &p.Laws[i]
		all(&law.Left, &law.Right, &law.Within, &law.Conserved)
		function(&law.Residual)
		for k := range law.Terms {
			visit(&law.Terms[k])
		}
	}
	for i := range p.Switches {
		function(&p.Switches[i].Gap)
	}
	for i := range p.Lets {
		visit(&p.Lets[i].Value)
	}
}
