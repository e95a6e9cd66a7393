package syntax

import (
	"io"
	"sync"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
)

// These types are the grammar; grammar.ebnf is printed from them. One token of
// lookahead is enough, since the scanner marks keywords, units and binders.

type statement struct {
	Declaration *declaration `parser:"@@"`
	Law         *law         `parser:"| @@"`
	Definition  *definition  `parser:"| @@"`
	Function    *function    `parser:"| @@"`
	Index       *index       `parser:"| @@"`
	Table       *table       `parser:"| @@"`
	Set         *set         `parser:"| @@"`
	System      *word        `parser:"| 'system' @@"`
}

type word struct {
	Token lexer.Token `parser:"@Name"`
}

type declaration struct {
	Targets []*target    `parser:"('input' | 'output' | 'state' | 'unknown') @@ (',' @@)*"`
	Unit    *lexer.Token `parser:"@Unit?"`
	Tail    []*tail      `parser:"@@*"`
}

type target struct {
	Name lexer.Token `parser:"@Name"`
	Axes []*axis     `parser:"('[' @@ (',' @@)* ']')?"`
}

type axis struct {
	Binder *binder `parser:"@@"`
	Domain *clause `parser:"| @@"`
}

type binder struct {
	Name   lexer.Token `parser:"@Bound 'in'"`
	Domain *clause     `parser:"@@"`
	Where  *clause     `parser:"('where' @@)?"`
}

type tail struct {
	Tokens []lexer.Token
	Value  *sum         `parser:"('>=' | '<=' | '+-' | 'guess') @@"`
	Floor  *sum         `parser:"| 'log' @@?"`
	Alias  *lexer.Token `parser:"| 'as' @String"`
}

type law struct {
	Target   *target     `parser:"'law' @@ ':'"`
	Left     *sum        `parser:"@@"`
	Relation lexer.Token `parser:"@('=' | '<=' | '>=')"`
	Right    *sum        `parser:"@@"`
	Within   *sum        `parser:"('within' @@)?"`
}

type definition struct {
	Target *target `parser:"('const' | 'param' | 'let') @@"`
	Value  *clause `parser:"'=' @@"`
}

type function struct {
	Name       lexer.Token `parser:"'fn' @Name"`
	Parameters []*word     `parser:"'(' (@@ (',' @@)*)? ')'"`
	Value      *clause     `parser:"'=' @@"`
}

type index struct {
	Name  lexer.Token `parser:"'index' @Name"`
	Value *clause     `parser:"'=' @@"`
}

type table struct {
	Name lexer.Token  `parser:"'table' @Name"`
	File lexer.Token  `parser:"'=' @String"`
	Key  *lexer.Token `parser:"('by' @(Name | String))?"`
}

type set struct {
	Name    lexer.Token `parser:"'set' @Name"`
	Members []*word     `parser:"'=' @@ (',' @@)*"`
}

type clause struct {
	First *sum    `parser:"@@"`
	Rest  []*link `parser:"@@*"`
}

type link struct {
	Operator lexer.Token `parser:"@('..' | '=' | '!=' | '<' | '<=' | '>' | '>=' | 'in' | 'and' | 'or')"`
	Operand  *sum        `parser:"@@"`
}

type sum struct {
	First     *product   `parser:"@@"`
	Operators []string   `parser:"(@('+' | '-')"`
	Rest      []*product `parser:"@@)*"`
}

type product struct {
	First     *factor   `parser:"@@"`
	Operators []string  `parser:"(@('*' | '/')"`
	Rest      []*factor `parser:"@@)*"`
}

type factor struct {
	Tokens   []lexer.Token
	Signs    []string   `parser:"@('-' | '+')*"`
	Group    *clause    `parser:"(Name | Number | String | '(' @@ ')'"`
	Reduce   *reduction `parser:"| @@"`
	List     *list      `parser:"| @@)"`
	Suffixes []*suffix  `parser:"@@*"`
	Exponent *factor    `parser:"('^' @@)?"`
}

type suffix struct {
	Tokens     []lexer.Token
	Subscripts []*sum    `parser:"'[' @@ (',' @@)* ']'"`
	Arguments  []*clause `parser:"| '(' (@@ (',' @@)*)? ')' | '.' Name | Unit | '%' | \"'\""`
}

type reduction struct {
	Binders []*binder `parser:"Reducer '(' @@ (',' @@)*"`
	Body    *sum      `parser:"':' @@ ')'"`
}

type list struct {
	Subset *binder   `parser:"'{' (@@"`
	Items  []*clause `parser:"| @@ (',' @@)*)? '}'"`
}

// parser is built on first use, so that commands which read no law file do not pay for it.
var parser = sync.OnceValue(func() *participle.Parser[statement] {
	return participle.MustBuild[statement](participle.Lexer(&tokenStream{}), participle.UseLookahead(0))
})

// tokenStream hands participle the tokens of one statement.
type tokenStream struct {
	rest []lexer.Token
	end  int
}

func (*tokenStream) Symbols() map[string]lexer.TokenType {
	return map[string]lexer.TokenType{
		"EOF": lexer.EOF, "Name": nameToken, "Number": numberToken, "String": stringToken,
		"Unit": unitToken, "Bound": boundToken, "Reducer": reducerToken,
	}
}

func (s *tokenStream) Lex(string, io.Reader) (lexer.Lexer, error) { return s, nil }

func (s *tokenStream) Next() (lexer.Token, error) {
	if len(s.rest) == 0 {
		return lexer.EOFToken(lexer.Position{Offset: s.end}), nil
	}
	t := s.rest[0]
	s.rest = s.rest[1:]
	return t, nil
}
