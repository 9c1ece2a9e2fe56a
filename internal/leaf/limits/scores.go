package limits

// Limits on scoring an agent.
const (
	// Attempts is how often an agent may try one task.
	Attempts = 1000
	// AgentOutputBytes is how much of the end of an agent's output a proof keeps.
	AgentOutputBytes = 1 << 20
	// AnswerFileBytes is the size of the file in which an agent answers.
	AnswerFileBytes = 64 << 10
)
