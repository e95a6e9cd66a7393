package lang

import "github.com/pclc/pclc/lang/syntax"

type table struct{}

func (c *checker) readTable(st *syntax.Statement) value {
	return c.fail(st.Span, "tables are not read yet")
}
func (c *checker) evalColumn(e *syntax.Expr, in *scope) value {
	return c.expect(tableKind, e.Args[0], c.eval(e.Args[0], in))
}
func (c *checker) tableCell(*syntax.Expr, *table, *scope) value { return value{} }
