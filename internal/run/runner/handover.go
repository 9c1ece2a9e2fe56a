package runner

import (
	"context"
	"crypto/sha256"
	"fmt"

	"browserproof/internal/leaf/limits"
	"browserproof/internal/leaf/output"
	"browserproof/internal/leaf/plain"
)

// agentOutputFile is the file of a proof that holds what its agent printed.
const agentOutputFile = "agent-output.txt"

// A Handover is what passes between a run and its agent.
type Handover struct {
	// Address is the browser's. Task is the spec's, with its variables filled in.
	Address, Task string
	// IsSecret tells the values that must not reach the agent.
	IsSecret func(string) bool
	// KeepOutput puts what the agent printed into the evidence, and Note adds a remark to the report.
	KeepOutput, Note func(string)
}

// handOver lets the agent work in the browser at address, and records how it ended.
func (a *Agent) handOver(ctx context.Context, r *run, address string) (err error) {
	r.report.Browser.Agent, err = a.Run(ctx, Handover{
		Address: address, Task: r.spec.Task, IsSecret: r.secrets.Holds,
		KeepOutput: func(text string) { r.agentOutput = text }, Note: r.note,
	})
	if agent := r.report.Browser.Agent; agent != nil {
		r.report.Answer = agent.Answer
	}
	return err
}

// redactAgentOutput waits for the end of the run, since a secret may be learnt after the agent has printed it.
func (r *run) redactAgentOutput() {
	// Secrets are taken out before the cut, so that it leaves no part of one.
	if r.agentOutput = output.Tail(plain.Text(r.secrets.Redact(r.agentOutput)), limits.AgentOutputBytes-1); r.agentOutput == "" {
		return
	}
	r.agentOutput += "\n"
	agent := r.report.Browser.Agent
	agent.OutputPath, agent.OutputSHA256 = agentOutputFile, fmt.Sprintf("%x", sha256.Sum256([]byte(r.agentOutput)))
}
