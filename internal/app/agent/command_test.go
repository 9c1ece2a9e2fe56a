//go:build unix

package agent

import (
	"slices"
	"strings"
	"testing"
	"time"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/run/runner"
	"browserproof/schema"
)

// runScript returns the record of an unattended shell script, and its output and notes.
func runScript(t *testing.T, script string, env ...string) (record *schema.Agent, told string) {
	t.Helper()
	command := Command{Args: []string{"sh", "-c", script}, Env: append(env, "PATH=/usr/bin:/bin"), Withheld: []string{"PIN"}, Limit: time.Minute, Unattended: true}
	tell := func(text string) { told += text }
	record, err := command.Run(t.Context(), runner.Handover{IsSecret: func(string) bool { return false }, KeepOutput: tell, Note: tell})
	if err != nil {
		t.Fatal(err)
	}
	return record, told
}

func TestAnswerFiles(t *testing.T) {
	for script, want := range map[string]struct{ answer, note string }{
		`true`:                                    {},
		`printf ' \n' > $F`:                       {},
		`echo 12 > $F`:                            {answer: "12"},
		`printf '\357\273\2771\r\n2\r\n' > $F`:    {answer: "1\n2"},
		`printf '\377\3761\0002\000' > $F`:        {answer: "12"},
		`mkfifo $F`:                               {note: "not a plain file"},
		`head -c 70000 /dev/zero | tr '\0' 1 >$F`: {note: "longer than the limit of 64 KiB"},
	} {
		record, told := runScript(t, "F=$BROWSERPROOF_ANSWER; "+script)
		if (record.Answer == nil) != (want.answer == "") || record.Answer != nil && *record.Answer != want.answer || !strings.Contains(told, want.note) {
			t.Errorf("%s: got %v with the note %q, want %+v", script, record.Answer, told, want)
		}
	}
}

func TestOutputIsKeptWithoutSecrets(t *testing.T) {
	// The last child would hold the pipe for ten minutes.
	record, told := runScript(t, `cat; echo "[$PIN$COPY] $MODEL_API_KEY $PLACE" >&2; printf '\033[1mCookie: a=b\r\n'; sleep 600 & # sk-key-of-the-model`,
		"PIN=pin-of-the-lamp", "COPY=pin-of-the-lamp", "MODEL_API_KEY=sk-key-of-the-model", "PLACE=a-long-and-public-name")
	if want := "[] [secret] a-long-and-public-name\nCookie: [secret]\n"; told != want || strings.Contains(record.Command[2], "sk-key") {
		t.Errorf("the output is %q, and the command %q", told, record.Command)
	}
}

func TestAFloodOfOutputKeepsItsEnd(t *testing.T) {
	if _, told := runScript(t, `seq 1000000`); len(told) > 4*limits.AgentOutputBytes || !strings.HasSuffix(told, "\n1000000\n") {
		t.Errorf("%d bytes were kept", len(told))
	}
}

func TestATaskStaysText(t *testing.T) {
	const task = `Type "{cdp}"; then {task}`
	got := Command{Args: []string{"bot", "{cdp}", "Do: {task}"}}.arguments("http://a", task)
	if !slices.Equal(got, []string{"bot", "http://a", "Do: " + task}) {
		t.Errorf("the arguments are %q", got)
	}
	for _, c := range []struct{ command, task, refusal string }{
		{"bot -p {task}", "Pay", ""},
		{"python agent.py -c {task}", "Pay", ""},
		{"sh -c script sh {task}", "Pay", ""},
		{"python -c f'{task}'", "", ""},
		{"bot {task}", "", `has no "task"`},
		{"/bin/bash -lc {task}", "Pay", "run as code"},
		{"env A=1 bash -eo pipefail -c {task}", "Pay", "run as code"},
		{"node -e {task}", "Pay", "run as code"},
	} {
		err := Command{Args: strings.Fields(c.command)}.CheckTasks([]*schema.Spec{{Task: c.task}})
		if (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %v, want %q", c.command, err, c.refusal)
		}
	}
}
