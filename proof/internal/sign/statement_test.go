package sign

import (
	"testing"

	intoto "github.com/in-toto/attestation/go/v1"
)

func TestStatementsOfAnotherKind(t *testing.T) {
	file := &intoto.ResourceDescriptor{Name: "a", Digest: map[string]string{"sha256": "00"}}
	for want, s := range map[string]*intoto.Statement{
		"not an in-toto test result": {PredicateType: "https://slsa.dev/provenance/v1"},
		"twice":                      {PredicateType: predicateType, Subject: []*intoto.ResourceDescriptor{file, file}},
		"not inside":                 {PredicateType: predicateType, Subject: []*intoto.ResourceDescriptor{{Name: "../a"}}},
		"no SHA-256":                 {PredicateType: predicateType, Subject: []*intoto.ResourceDescriptor{{Name: "a"}}},
	} {
		s.Type = intoto.StatementTypeUri
		_, err := readStatement(s)
		wantError(t, err, want)
	}
}
