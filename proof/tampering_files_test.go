package proof

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"browserproof/assert"
	"browserproof/proof/internal/layout"
	"browserproof/proof/internal/sign"
	"browserproof/schema"
)

func damagedFiles(t *testing.T) []tampering {
	signer, random := testSigner(), rand.New(rand.NewPCG(1, 1))
	whole, other := inMemory("a", signer, t), inMemory("b", signer, t)
	cases := []tampering{
		{name: "no damage", files: whole, trust: signer.PublicKey(), want: aPass},
		{name: "a file beside the proof", files: with(whole, "notes.txt", []byte("x")), trust: signer.PublicKey(), want: aPass, unsigned: []string{"notes.txt"}},
	}
	names := slices.Sorted(maps.Keys(whole))
	for _, name := range names {
		add := func(damage string, files fstest.MapFS) {
			cases = append(cases, tampering{name: name + " " + damage, files: files, trust: signer.PublicKey(), want: refused})
		}
		data := whole[name].Data
		for _, at := range slices.Concat([]int{0, len(data) - 1}, random.Perm(len(data))[:min(len(data), 20)]) {
			add(fmt.Sprint("changed at ", at), with(whole, name, flipped(data, at, byte(1+random.IntN(255)))))
			add(fmt.Sprint("cut at ", at), with(whole, name, data[:at]))
			add(fmt.Sprint("longer at ", at), with(whole, name, slices.Insert(slices.Clone(data), at+1, " \n0"[random.IntN(3)])))
		}
		add("removed", with(whole, name, nil))
		add("of another proof", with(whole, name, other[strings.Replace(name, "/a.png", "/b.png", 1)].Data))
		for _, second := range names {
			if copied := with(whole, name, whole[second].Data); second != name {
				add("replaced by "+second, copied)
				add("swapped with "+second, with(copied, second, data))
			}
		}
	}
	return cases
}

func damagedSuites(*testing.T) []tampering {
	whole, _ := smallSuite()
	swapped, without := fstest.MapFS{}, fstest.MapFS{}
	cases := []tampering{
		{name: "no damage", files: whole, want: aPass},
		{name: "a file in a proof", files: with(whole, "proofs/a/notes.txt", []byte("x")), want: aPass, unsigned: []string{"proofs/a/notes.txt"}},
		{name: "the failed attempt swapped with a pass", files: swapped, want: "changed"},
		{name: "the failed attempt removed", files: without, want: "missing"},
		{name: "no index", files: signedWith(with(whole, layout.IndexFile, nil), layout.SummaryFile, whole[layout.SummaryFile].Data), want: "inconsistent"},
	}
	for name, file := range whole {
		swapped[strings.NewReplacer("proofs/b/", "proofs/c/", "proofs/c/", "proofs/b/").Replace(name)] = file
		if !strings.HasPrefix(name, "proofs/b/") {
			without[name] = file
		}
		cases = append(cases,
			tampering{name: name + " changed", files: with(whole, name, flipped(file.Data, 0, 1)), want: refused},
			tampering{name: name + " removed", files: with(whole, name, nil), want: refused})
	}
	return cases
}

// attested signs all files but one, with a result that need not be the report's.
func attested(t *testing.T, signer *Signer, contents map[string][]byte, omit, result string) fstest.MapFS {
	files, signed := fstest.MapFS{}, layout.Digests{}
	for name, data := range contents {
		files[name], signed[name] = &fstest.MapFile{Data: data}, layout.DigestOf(data)
	}
	delete(signed, omit)
	return with(files, layout.BundleFile, must(sign.Attest(t.Context(), signer, sign.Statement{Files: signed, Result: result}, "final.png")))
}

// nameEveryText gives each empty text in a value its own path as its content. A report then names
// a file wherever it can, also in a field that is added later.
func nameEveryText(value reflect.Value, name string, depth int) {
	switch kind := value.Kind(); {
	case depth == 0 || !value.CanSet():
	case kind == reflect.String && value.String() == "":
		value.SetString(name)
	case kind == reflect.Pointer:
		if value.IsNil() {
			value.Set(reflect.New(value.Type().Elem()))
		}
		nameEveryText(value.Elem(), name, depth)
	case kind == reflect.Slice && value.Type().Elem().Kind() != reflect.Uint8:
		value.Set(reflect.Append(value, reflect.Zero(value.Type().Elem())))
		nameEveryText(value.Index(value.Len()-1), name, depth)
	case kind == reflect.Struct:
		for i := range value.NumField() {
			nameEveryText(value.Field(i), path.Join(name, value.Type().Field(i).Name), depth-1)
		}
	}
}

func unsoundProofs(t *testing.T) (cases []tampering) {
	place := schema.Observation{Matches: []schema.Match{{Place: &schema.Place{Picture: "pictures/x.png"}}}}
	for name, c := range map[string]struct {
		edit       func(*schema.Report)
		omit, want string
	}{
		"sound":           {want: aPass},
		"no report":       {omit: layout.ReportFile, want: "incomplete"},
		"no HTML":         {omit: layout.HTMLFile, want: "incomplete"},
		"no picture":      {omit: "pictures/a.png", want: "incomplete"},
		"no step picture": {edit: func(r *schema.Report) { r.Steps = []schema.StepResult{{Picture: "pictures/x.png"}} }, want: "incomplete"},
		"no close-up":     {edit: func(r *schema.Report) { r.Assertions = []schema.Result{{Observation: place}} }, want: "incomplete"},
		"no file at all":  {edit: func(r *schema.Report) { nameEveryText(reflect.ValueOf(r).Elem(), "", 8) }, want: "incomplete"},
		"other picture":   {edit: func(r *schema.Report) { r.ScreenshotSHA256 = layout.DigestOf(nil) }, want: "inconsistent"},
		"other result":    {edit: func(r *schema.Report) { r.Passed, r.Verdict = false, schema.VerdictFailed }, want: "inconsistent"},
		"other verdict":   {edit: func(r *schema.Report) { r.Verdict = schema.VerdictError }, want: "inconsistent"},
		"hidden warning":  {edit: func(r *schema.Report) { r.Warnings = []schema.Warning{{Code: "x"}} }, want: "inconsistent"},
		"no format":       {edit: func(r *schema.Report) { r.FormatVersion = 0 }, want: "inconsistent"},
		"newer format":    {edit: func(r *schema.Report) { r.FormatVersion++ }, want: newer},
		"newer rules":     {edit: func(r *schema.Report) { r.RulesVersion = assert.RulesVersion + 1 }, want: newer},
		// The page judges nothing again, and so says only what was recorded.
		"a pass that the observations do not give": {edit: func(r *schema.Report) { r.Assertions[0].Observation.Text = new("Down") }, want: notAPass},
	} {
		if c.edit == nil {
			c.edit = func(*schema.Report) {}
		}
		_, contents := sample("a", c.edit)
		cases = append(cases, tampering{name: name, files: attested(t, fuzzSigner, contents, c.omit, "PASSED"), want: c.want})
	}
	_, outside := sample("a")
	outside["../x"] = nil
	bundle := attested(t, fuzzSigner, outside, "", "PASSED")[layout.BundleFile].Data
	return append(cases, tampering{name: "a name outside the folder", files: with(smallProof("a"), layout.BundleFile, bundle), want: "signature"})
}

// mutations returns documents that differ from the given one in one place each.
func mutations(document []byte, count int) (all [][]byte) {
	random := rand.NewChaCha8([32]byte{})
	for range count {
		edit := make([]byte, 5)
		must(random.Read(edit))
		all = append(all, mutateJSON(document, edit, "x"))
	}
	return all
}

func mutatedReports(*testing.T) (cases []tampering) {
	whole := smallProof("a")
	for _, content := range mutations(whole[layout.ReportFile].Data, 150) {
		cases = append(cases, tampering{name: string(content), files: signedWith(whole, layout.ReportFile, content), want: whatever})
	}
	return cases
}

func signedSuite(files fstest.MapFS, summary *schema.Summary) fstest.MapFS {
	return signedWith(files, layout.SummaryFile, must(json.Marshal(summary)))
}

// suiteOfTests has a flaky test, one with no proof and one that was skipped.
func suiteOfTests() (fstest.MapFS, *schema.Summary) {
	files, summary := smallSuite()
	run := func(status, expected schema.TestStatus, proofs ...schema.Attempt) schema.Attempt {
		test := &schema.TestRun{Status: status, ExpectedStatus: expected, Proofs: proofs}
		return schema.Attempt{Test: test, Verdict: test.Verdict()}
	}
	a, b := summary.Specs[0].Attempts, summary.Specs[1].Attempts
	summary.FormatVersion, summary.Plan.Specs, summary.Specs = 2, 3, []schema.Entry{
		{Test: &schema.Test{}, Attempts: []schema.Attempt{run("failed", "passed", b[0]), run("passed", "passed", a[0], b[1])}},
		{Test: &schema.Test{}, Attempts: []schema.Attempt{run("passed", "passed")}},
		{Test: &schema.Test{}, Attempts: []schema.Attempt{run("skipped", "skipped")}},
	}
	summary.Conclude()
	return files, summary
}

// mutatedSummaries are signed as they are, and again with the verdicts and totals that follow from the change.
func mutatedSummaries(*testing.T) (cases []tampering) {
	for i, suite := range []func() (fstest.MapFS, *schema.Summary){smallSuite, suiteOfTests, scoredSuite} {
		files, summary := suite()
		cases = append(cases, tampering{name: fmt.Sprint("suite ", i), files: signedSuite(files, summary), want: []string{aPass, aPass, notAPass}[i]})
		for _, content := range mutations(must(json.Marshal(summary)), *summaryMutations) {
			cases = append(cases, tampering{name: string(content), files: signedWith(files, layout.SummaryFile, content), want: whatever})
			if again := new(schema.Summary); json.Unmarshal(content, again) == nil && !again.Consistent() {
				again.Conclude()
				cases = append(cases, tampering{name: "concluded " + string(content), files: signedSuite(files, again), want: whatever})
			}
		}
	}
	return cases
}

func keptProofs(*testing.T) (cases []tampering) {
	for name, want := range map[string]string{
		"format1/passed": aPass, "format1/failed": notAPass, "format1/changed": "changed", "format1/missing": "missing", "format1/unsigned": "unsigned",
		"compatible/every": aPass, "compatible/warned": aPass, "compatible/strict": notAPass, "compatible/suite": aPass, "rules1/results": aPass,
	} {
		key := "testdata/compatible/key.pub"
		if path.Dir(name) == "format1" {
			key = "testdata/format1/signer.pub"
		}
		cases = append(cases, tampering{name: name, zip: string(must(os.ReadFile("testdata/" + name + ".zip"))), trust: must(LoadPublicKey(key)), want: want})
	}
	return cases
}
