package limits

// Planted is how many cookies and stored values that an agent set itself can be taken back.
const Planted = 10_000
