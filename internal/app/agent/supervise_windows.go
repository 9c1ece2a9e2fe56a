package agent

import "os/exec"

// supervise leaves the command to be killed alone; its children are not followed.
func supervise(*exec.Cmd) (killGroup func(), err error) { return func() {}, nil }
