package server

import (
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"browserproof/internal/leaf/output"
	"browserproof/schema"
)

// A process is a running shell command, with all that it starts.
type process struct {
	output output.Buffer
	// stop ends them all, and may be called more than once.
	stop func()
	// ended is closed once the command is over. state then says how it ended.
	ended chan struct{}
	state *os.ProcessState
}

// drainTime is how long the last output of a failed command gets to arrive, if a child still holds the pipe.
const drainTime = 200 * time.Millisecond

func startProcess(settings schema.Server, env []string) (*process, error) {
	if _, err := os.Stat(settings.Dir); err != nil {
		return nil, err
	}
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = writer.Close() }()
	cmd := shellCommand(settings.Command)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = settings.Dir, env, writer, writer
	// Some development servers quit when their standard input ends, so it stays open.
	var endAll func()
	if _, err = cmd.StdinPipe(); err == nil {
		endAll, err = startSupervised(cmd)
	}
	if err != nil {
		_ = reader.Close()
		return nil, err
	}
	p, drained := &process{ended: make(chan struct{}), stop: sync.OnceFunc(endAll)}, make(chan struct{})
	p.output.Keep = keptBytes
	go func() {
		defer close(drained)
		_, _ = io.Copy(&p.output, reader)
		_ = reader.Close()
	}()
	go func() {
		defer close(p.ended)
		// A shell that succeeds may have left the server in the background, where it still holds the pipe.
		var giveUp <-chan time.Time
		if cmd.Wait() != nil {
			giveUp = time.After(drainTime)
		}
		p.state = cmd.ProcessState
		select {
		case <-drained:
		case <-giveUp:
		}
	}()
	return p, nil
}

// endsWithin waits at most that long, and reports whether the command is over.
func (p *process) endsWithin(limit time.Duration) bool {
	select {
	case <-p.ended:
	case <-time.After(limit):
	}
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

// environment returns the command's variables. Of two with one name, the later counts.
func environment(added map[string]string, withheld []string) []string {
	// Python holds back what it prints to a pipe, and many development servers open a browser of their own.
	env := append([]string{"PYTHONUNBUFFERED=1"}, os.Environ()...)
	env = slices.DeleteFunc(append(env, "BROWSER=none"), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		// PWD would name our folder, and not the command's.
		return name == "PWD" || slices.Contains(withheld, name)
	})
	for name, value := range added {
		env = append(env, name+"="+value)
	}
	return env
}

var credentialName = regexp.MustCompile(`(?i)(^|_)(token|secret|passw(or)?d|key)$`)

// credentialsIn returns the values of the variables whose names suggest a credential.
func credentialsIn(env []string) (values []string) {
	for _, entry := range env {
		if name, value, _ := strings.Cut(entry, "="); credentialName.MatchString(name) {
			values = append(values, value)
		}
	}
	return values
}
