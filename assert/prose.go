package assert

import "browserproof/schema"

func judgeProse(schema.Assertion, schema.Observation) finding {
	return finding{cannotTell: "browserproof cannot check this, so it is left to a person"}
}

func proseWords(a schema.Assertion) string {
	if a.Equals == nil {
		return a.Type
	}
	return *a.Equals
}
