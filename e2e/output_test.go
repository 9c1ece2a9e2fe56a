package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSuiteOutlivesTheReaderOfItsOutput(t *testing.T) {
	t.Parallel()
	dir := manySpecs(t, 2, seeing(featureSite(t, suitePages), "Fresh", ""))
	for _, format := range []string{"--json=false", "--json"} {
		reader, writer, err := os.Pipe()
		must(t, err)
		must(t, reader.Close())
		cmd := call{args: []string{"run", "specs", "-o", "out", format}, dir: dir}.command(t)
		cmd.Stdout, cmd.Stderr = writer, writer
		must(t, cmd.Run())
		must(t, writer.Close())
		wantContains(t, in(t, dir, "verify", "out", "--own-steps").wantExit(t, 0).stdout, "2 passed")
	}
}

func TestReportOnlyNeedsItsEvidence(t *testing.T) {
	t.Parallel()
	dir := manySpecs(t, 1, seeing(featureSite(t, suitePages), "Fresh", ""))
	must(t, os.WriteFile(filepath.Join(dir, "taken"), nil, 0o644))
	for _, what := range []string{"specs/0000.json", "specs"} {
		in(t, dir, "run", what, "--report-only", "-o", "taken/out").wantExit(t, 3)
	}
}
