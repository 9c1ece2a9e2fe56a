// Package server runs the command that serves a project's site: it starts it
// unless the site already answers, waits for it, and ends it with its children.
package server

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"sync"
	"time"

	"browserproof/internal/leaf/secret"
	"browserproof/schema"
)

const (
	// pollInterval is the pause between two questions to a server that is starting.
	pollInterval = 50 * time.Millisecond
	// exitDelay is how long a wrapper such as npm may outlive the server that it started.
	exitDelay = time.Second
)

// A Server looks after the server of a project. The zero value has started nothing.
// Output and Failure may be called from several goroutines.
type Server struct {
	// Withheld names the variables that the command does not inherit.
	Withheld []string

	mu sync.Mutex
	// process is nil unless the command was started, and ready is true once it has answered.
	process  *process
	ready    bool
	settings schema.Server
	client   *http.Client
	secrets  secret.Set
}

// Hide keeps secrets out of the server's output. It inherits our environment, so it may know any of them.
func (s *Server) Hide(secrets map[string]string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range secrets {
		s.secrets.Add(value)
	}
}

// Ensure returns once the project's site answers. It keeps a command that it started earlier,
// unless that has ended or the project now names another. The project may be nil, or have no server.
// The command outlives ctx, until [Server.Stop].
func (s *Server) Ensure(ctx context.Context, project *schema.Project) error {
	if project == nil || project.Server == nil {
		s.Stop()
		return nil
	}
	client, err := newClient(project.Access)
	if err != nil {
		return err
	}
	s.Hide(project.Secrets)
	if s.process != nil && reflect.DeepEqual(s.settings, *project.Server) && s.ready && s.Failure() == nil {
		return nil
	}
	s.Stop()
	s.mu.Lock()
	s.settings, s.client = *project.Server, client
	s.secrets.Add(project.Access.Secrets()...)
	s.secrets.AddAddress(s.settings.URL)
	s.mu.Unlock()
	if s.probe(ctx) == nil {
		return nil
	}
	if err = ctx.Err(); err == nil {
		err = s.start(ctx)
	}
	if ctx.Err() != nil {
		return errors.New("interrupted")
	}
	return s.withoutSecrets(err)
}

func (s *Server) start(ctx context.Context) error {
	env := environment(s.settings.Env, s.Withheld)
	p, err := startProcess(s.settings, env)
	if err != nil {
		return fmt.Errorf("the project's server could not be started: %w", err)
	}
	s.mu.Lock()
	s.process = p
	s.secrets.AddLikely(credentialsIn(env)...)
	s.mu.Unlock()
	if err := s.await(ctx, p); err != nil {
		p.stop()
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ready = true
	return nil
}

func (s *Server) await(ctx context.Context, p *process) error {
	limit := time.Duration(s.settings.TimeoutMs) * time.Millisecond
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cause := errSilent
	for {
		// A command that has ended gets one more question, since it may have started a service.
		ended := p.endsWithin(0)
		err := s.probe(ctx)
		switch {
		case err == nil:
			return nil
		case ended:
			hint := "its command is: "
			if p.state.Success() {
				hint = "its command must keep running, in the foreground: "
			}
			return fmt.Errorf("the project's server ended with %s before %s answered\n%s%s", p.state, s.settings.URL, hint, s.settings.Command)
		case ctx.Err() != nil:
			return fmt.Errorf("the project's server was not ready at %s after %v: %w\ncheck server.url, or raise server.timeoutMs", s.settings.URL, limit, cause)
		}
		cause = err
		p.endsWithin(pollInterval)
	}
}

// Failure returns an error if the command was ready, and its site has since gone.
func (s *Server) Failure() error {
	s.mu.Lock()
	p, ready := s.process, s.ready
	s.mu.Unlock()
	if !ready {
		return nil
	}
	switch err := s.probe(context.Background()); {
	case errors.Is(err, errNotListening) && !p.endsWithin(exitDelay):
		return s.withoutSecrets(fmt.Errorf("the project's server stopped listening at %s during the run", s.settings.URL))
	case err != nil && p.endsWithin(0):
		return fmt.Errorf("the project's server ended with %s during the run", p.state)
	}
	return nil
}

// Output returns what the command printed last, without the secrets known here. It is longer
// than a report allows, so that the caller can take out more of them before [Tail] cuts it.
func (s *Server) Output() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.process == nil {
		return ""
	}
	return s.secrets.Redact(s.process.output.Text())
}

// WithOutput adds the command's last output to an error of [Server.Ensure], which may be nil.
func (s *Server) WithOutput(err error) error {
	if output := Tail(s.Output()); err != nil && output != "" {
		return fmt.Errorf("%w\nits last output:\n%s", err, output)
	}
	return err
}

// HasFailed reports whether the command was started, and either never answered or has since gone.
func (s *Server) HasFailed() bool { return s.process != nil && (!s.ready || s.Failure() != nil) }

// Stop ends the command and its children. A server that was already there is left running.
func (s *Server) Stop() {
	s.mu.Lock()
	p := s.process
	s.process, s.ready = nil, false
	s.mu.Unlock()
	if p != nil {
		p.stop()
	}
}

func (s *Server) withoutSecrets(err error) error {
	if err == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.New(s.secrets.Redact(err.Error()))
}
