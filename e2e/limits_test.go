package e2e

import (
	"archive/zip"
	"bytes"
	endian "encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"browserproof/internal/leaf/limits"
)

// inLittleMemory runs the binary where it crashes if it takes more than 256 MB.
func inLittleMemory(t *testing.T, dir string, args ...string) result {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", append([]string{"-c", `ulimit -d 250000 && exec "$@"`, "sh", binary}, args...)...)
	// Each thread's stack counts, used or not.
	cmd.Dir, cmd.Env = dir, append(cmd.Environ(), "GOMAXPROCS=2", "LONG="+strings.Repeat("x", 100_000))
	out, _ := cmd.CombinedOutput()
	return result{exit: cmd.ProcessState.ExitCode(), stdout: string(out[:min(len(out), 2000)])}
}

func TestASpecPastALimitIsRefusedInLittleMemory(t *testing.T) {
	t.Parallel()
	const text = `{"type":"text","value":"a"}`
	times, fill := strings.Repeat, func(unit string) string { return strings.Repeat(unit, (limits.SpecBytes-200_000)/len(unit)) }
	spec := func(steps, assertions string) string {
		return `{"url":"http://a.test","steps":[` + steps + `{"action":"reload"}],"assertions":[` + assertions + text + `]}`
	}
	laughs := "a0: &a0 [x]\n"
	for i := range 20 {
		laughs += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i+1, times(fmt.Sprintf("*a%d, ", i), 9))
	}
	for _, c := range []struct{ file, content, says string }{
		{"nesting.json", fill("["), "levels deep"},
		{"brackets.yaml", fill("["), "levels deep"},
		{"dashes.yaml", fill("- "), "levels deep"},
		{"values.json", "[" + fill("1,") + "1]", "more than 50000 values"},
		{"tokens.yaml", "a: [" + fill("1,") + "1]", "YAML tokens"},
		{"keys.yaml", fill("a: b\n"), "keys"},
		{"long-key.yaml", "? " + times("k", 500_000) + "\n: [" + times("1,", 40_000) + "1]", "unknown key"},
		{"laughs.yaml", laughs, "values"},
		{"aliases.yaml", "a: &a x\nb: [" + times("*a, ", 30_000) + "]", "more than 200 aliases"},
		{"steps.json", spec(times(`{"action":"reload"},`, 20_000), ""), "steps"},
		{"scenario.yaml", "test_id: A\nurl: http://a.test\nsteps:\n" + times("- {action: click, selector: a}\n", 5000), "steps"},
		{"assertions.json", spec("", times(text+",", 15_000)), "assertions"},
		{"variables.json", spec("", `{"type":"text","value":"`+fill("${env:LONG}")+`"},`), "once it is filled in"},
		{"pattern.json", spec("", `{"type":"text","matches":"`+fill(`\\pL`)+`"},`), "regular expressions are longer"},
		{"repeats.json", spec("", times(`{"type":"text","matches":"(ab|c){1000}"},`, 900)), "terms"},
		{"snapshot.json", spec("", `{"type":"aria","snapshot":"`+fill("- ")+`"},`), "levels deep"},
	} {
		t.Run(c.file, func(t *testing.T) {
			dir := writeFiles(t, map[string]string{c.file: c.content})
			wantContains(t, inLittleMemory(t, dir, "check", c.file).wantExit(t, 2).stdout, c.says)
		})
	}
}

func TestHugeFilesAreRefusedInLittleMemory(t *testing.T) {
	t.Parallel()
	var small bytes.Buffer
	must(t, png.Encode(&small, image.NewGray(image.Rect(0, 0, 1, 1))))
	vast := small.Bytes()
	endian.BigEndian.PutUint64(vast[16:], 60_000<<32|60_000)
	endian.BigEndian.PutUint32(vast[29:], crc32.ChecksumIEEE(vast[12:29]))
	against := func(baseline string) string {
		return `{"url":"http://a.test","assertions":[{"type":"screenshot","baseline":"` + baseline + `"}]}`
	}
	dir := writeFiles(t, map[string]string{"vast.png": string(vast), "vast.json": against("vast.png"), "long.json": against("long.png"), "long.png": "", "huge.json": "", "huge.zip": ""})
	for _, name := range []string{"long.png", "huge.json", "huge.zip"} {
		must(t, os.Truncate(filepath.Join(dir, name), 5<<30))
	}
	for file, says := range map[string]string{"vast.json": "million pixels", "long.json": "larger than 64 MiB", "huge.json": "larger than"} {
		wantContains(t, inLittleMemory(t, dir, "check", file).wantExit(t, 2).stdout, says)
	}
	wantContains(t, inLittleMemory(t, dir, "verify", "huge.zip").wantExit(t, 4).stdout, "larger than 4 GiB")
}

func TestAZipPastALimitIsRefusedInLittleMemory(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		entries int
		name    string
		size    uint64
		says    string
	}{
		{1_000_000, "%x", 0, "list of entries"},
		{200_000, "%x", 0, "more than 100000 entries"},
		{15_000, "%x" + strings.Repeat("/a", 500), 0, "more than 100000 folders"},
		{1, "%x", 1 << 40, "would expand"},
	} {
		var data bytes.Buffer
		archive := zip.NewWriter(&data)
		for i := range c.entries {
			_, err := archive.CreateRaw(&zip.FileHeader{Name: fmt.Sprintf(c.name, i), UncompressedSize64: c.size})
			must(t, err)
		}
		must(t, archive.Close())
		dir := writeFiles(t, map[string]string{"proof.zip": data.String()})
		wantContains(t, inLittleMemory(t, dir, "verify", "proof.zip").wantExit(t, 4).stdout, c.says)
	}
}
