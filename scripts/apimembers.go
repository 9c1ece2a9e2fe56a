//go:build ignore

// Apimembers prints the exported fields and methods of a package's exported types,
// one to a line and sorted. api-check.sh compares two such lists, because apidiff
// does not look inside a type that has become an alias of another package's type.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

func main() {
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", exportData).Import("browserproof/" + strings.TrimPrefix(os.Args[1], "./"))
	if err != nil {
		log.Fatal(err)
	}
	var lines []string
	for _, name := range pkg.Scope().Names() {
		if declared, ok := pkg.Scope().Lookup(name).(*types.TypeName); ok && declared.Exported() {
			lines = append(lines, members(name, types.Unalias(declared.Type()))...)
		}
	}
	slices.Sort(lines)
	fmt.Println(strings.Join(lines, "\n"))
}

func exportData(path string) (io.ReadCloser, error) {
	list := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path)
	list.Stderr = os.Stderr
	file, err := list.Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}

func members(name string, t types.Type) (lines []string) {
	add := func(owner string, member types.Object) {
		if member.Exported() {
			lines = append(lines, owner+"."+member.Name()+" "+describe(member.Type()))
		}
	}
	if fields, ok := t.Underlying().(*types.Struct); ok {
		for field := range fields.Fields() {
			add(name, field)
		}
	}
	for owner, receiver := range map[string]types.Type{name: t, "(*" + name + ")": types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			add(owner, method.Obj())
		}
	}
	if types.Comparable(t) {
		lines = append(lines, name+" is comparable")
	}
	return lines
}

// describe spells a type without what may change freely: the names of parameters,
// and which of our packages defines a type.
func describe(t types.Type) string {
	switch t := t.(type) {
	case *types.Signature:
		return fmt.Sprintf("func%s %s variadic=%t", describe(t.Params()), describe(t.Results()), t.Variadic())
	case *types.Tuple:
		var parts []string
		for v := range t.Variables() {
			parts = append(parts, describe(v.Type()))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return types.TypeString(t, func(p *types.Package) string {
		if strings.HasPrefix(p.Path(), "browserproof/") {
			return ""
		}
		return p.Path()
	})
}
