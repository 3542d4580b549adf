// Describes Go files with `go/ast`. `described.rs` has the shapes of the input and the output.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/printer"
	"go/token"
	"go/types"
	"os"
	"regexp"
	"strconv"
	"strings"
)

type test struct {
	Name       string   `json:"name"`
	Group      []string `json:"group,omitempty"`
	IsSkipped  bool     `json:"is_skipped"`
	Body       string   `json:"body"`
	Assertions []string `json:"assertions,omitempty"`
	Cases      int      `json:"cases,omitempty"`
}

type description struct {
	Defined []string `json:"defined,omitempty"`
	Used    []string `json:"used,omitempty"`
	Tests   []test   `json:"tests,omitempty"`
}

var (
	testName = regexp.MustCompile(`^(Test|Fuzz|Example)($|[^a-z])`)
	failure  = regexp.MustCompile(`^t\.(Error|Fatal|Fail)`)
	check    = regexp.MustCompile(`^(assert|require|check|expect)`)
)

// The code without its layout.
func shape(node ast.Node) string {
	var text strings.Builder
	printer.Fprint(&text, token.NewFileSet(), node)
	return strings.Join(strings.Fields(text.String()), "")
}

func callee(node ast.Node) string {
	if statement, ok := node.(*ast.ExprStmt); ok {
		node = statement.X
	}
	if call, ok := node.(*ast.CallExpr); ok {
		return types.ExprString(call.Fun)
	}
	return ""
}

func isAssertion(node ast.Node) bool {
	if condition, ok := node.(*ast.IfStmt); ok {
		for _, statement := range condition.Body.List {
			if failure.MatchString(callee(statement)) {
				return true
			}
		}
	}
	return failure.MatchString(callee(node)) || check.MatchString(callee(node))
}

// How many rows the node has, if it is a list or a map of structs.
func rows(node ast.Node) int {
	if table, ok := node.(*ast.CompositeLit); ok && table.Type != nil {
		if strings.Contains(types.ExprString(table.Type), "]struct{") {
			return len(table.Elts)
		}
	}
	return 0
}

// A test, and its subtests that have names of their own.
func tests(name string, group []string, body *ast.BlockStmt) (found []test) {
	own := test{Name: name, Group: group, Body: shape(body)}
	ast.Inspect(body, func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && callee(call) == "t.Run" {
			title, isNamed := call.Args[0].(*ast.BasicLit)
			if function, ok := call.Args[1].(*ast.FuncLit); ok && isNamed {
				inner, _ := strconv.Unquote(title.Value)
				found = append(found, tests(inner, []string{name}, function.Body)...)
				return false
			}
		}
		own.IsSkipped = own.IsSkipped || strings.HasPrefix(callee(node), "t.Skip")
		own.Cases += rows(node)
		if isAssertion(node) {
			own.Assertions = append(own.Assertions, shape(node))
			return false
		}
		return true
	})
	return append(found, own)
}

func describe(path, text string) *description {
	found := &description{}
	if text == "" {
		return found
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, text, 0)
	if err != nil {
		return nil
	}
	for name := range file.Scope.Objects {
		found.Defined = append(found.Defined, name)
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.Ident:
			found.Used = append(found.Used, node.Name)
		case *ast.FuncDecl:
			name := node.Name.Name
			if strings.HasSuffix(path, "_test.go") && testName.MatchString(name) && name != "TestMain" {
				found.Tests = append(found.Tests, tests(name, nil, node.Body)...)
			}
		}
		return true
	})
	return found
}

func main() {
	var files [][2]string
	if err := json.NewDecoder(os.Stdin).Decode(&files); err != nil {
		panic(err)
	}
	descriptions := []*description{}
	for _, file := range files {
		descriptions = append(descriptions, describe(file[0], file[1]))
	}
	json.NewEncoder(os.Stdout).Encode(descriptions)
}
