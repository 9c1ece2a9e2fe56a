package limits

// ChallengedWrites is how many of a spec's writes get faults. Each costs at least two runs.
const ChallengedWrites = 25
