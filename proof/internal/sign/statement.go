package sign

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"

	testresult "github.com/in-toto/attestation/go/predicates/test_result/v0"
	intoto "github.com/in-toto/attestation/go/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	"browserproof/proof/internal/layout"
)

const (
	payloadType   = "application/vnd.in-toto+json"
	predicateType = "https://in-toto.io/attestation/test-result/v0.1"
)

// A Statement is what a signature covers: some files, and the result that they show.
type Statement struct {
	Files layout.Digests
	// Result is PASSED, WARNED or FAILED.
	Result string
}

// encode returns s as an in-toto statement. The file called configuration is
// the one that says what was tested.
func (s Statement) encode(configuration string) ([]byte, error) {
	describe := func(name string) *intoto.ResourceDescriptor {
		return &intoto.ResourceDescriptor{Name: name, Digest: map[string]string{"sha256": s.Files[name]}}
	}
	predicate, err := protojson.Marshal(&testresult.TestResult{
		Result:        s.Result,
		Configuration: []*intoto.ResourceDescriptor{describe(configuration)},
	})
	if err != nil {
		return nil, err
	}
	whole := &intoto.Statement{Type: intoto.StatementTypeUri, PredicateType: predicateType, Predicate: &structpb.Struct{}}
	if err := protojson.Unmarshal(predicate, whole.Predicate); err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(s.Files)) {
		whole.Subject = append(whole.Subject, describe(name))
	}
	return protojson.Marshal(whole)
}

// readStatement checks what Sigstore's verifiers leave alone: the statement's
// kind, and that each file is named once and lies inside the folder.
func readStatement(whole *intoto.Statement) (Statement, error) {
	if whole.GetType() != intoto.StatementTypeUri || whole.GetPredicateType() != predicateType {
		return Statement{}, errors.New("it is not an in-toto test result")
	}
	s := Statement{Files: layout.Digests{}, Result: whole.GetPredicate().GetFields()["result"].GetStringValue()}
	for _, subject := range whole.GetSubject() {
		name, digest := subject.GetName(), subject.GetDigest()["sha256"]
		switch {
		case !fs.ValidPath(name):
			return Statement{}, fmt.Errorf("it names %q, which is not inside the folder", name)
		case digest == "":
			return Statement{}, fmt.Errorf("it gives no SHA-256 for %q", name)
		case s.Files[name] != "":
			return Statement{}, fmt.Errorf("it names %q twice", name)
		}
		s.Files[name] = digest
	}
	return s, nil
}
