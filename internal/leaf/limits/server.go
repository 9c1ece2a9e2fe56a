package limits

// ServerOutputBytes is how much of the last output of a project's server a report keeps.
const ServerOutputBytes = TextBytes
