package browserproof

import (
	"context"

	"browserproof/internal/run/fault"
	"browserproof/internal/run/server"
	"browserproof/schema"
)

// A Server is a project's server, as [StartServer] returns it. Its Stop method ends the command and its children.
type Server = server.Server

// StartServer runs the server command of a project from [schema.LoadProject], and returns once
// its address answers. It starts nothing if that already answers, or if the project has no server.
// The caller must stop it. An error wraps [ErrCannotCheck], and ends with the command's last output.
func StartServer(ctx context.Context, project *schema.Project) (*Server, error) {
	s := new(Server)
	err := s.Ensure(ctx, project)
	if err != nil {
		defer s.Stop()
		return nil, fault.CannotCheck.Wrap(s.WithOutput(err))
	}
	return s, nil
}
