// Package limits holds every cap on input and output. Each is well above real
// use; docs/limits.md lists them.
package limits

import "time"

// Specs.
const (
	SpecBytes   = 1 << 20
	SpecDepth   = 32
	SpecAliases = 200
	// SpecNodes counts a spec's values after YAML aliases are expanded.
	SpecNodes = 50_000
	// SpecTokens counts the words and symbols of a YAML text, and SpecKeys the keys of one block in it.
	SpecTokens = 100_000
	SpecKeys   = 1000
	// PatternBytes is the length of all of a spec's regular expressions, and
	// PatternTerms their size once every {n} is written out.
	PatternBytes = 32 << 10
	PatternTerms = 250_000
	// SpecProblems is how many of one spec's problems are listed.
	SpecProblems = 100
	// Steps counts setup and steps together, and Assertions includes checkpoints.
	Steps      = 500
	Assertions = 1000
	// The spec's JSON Schema repeats Timeout and ViewportSide.
	Timeout      = time.Hour
	ViewportSide = 4096
)

// Observations.
const (
	// Matches is how many elements or occurrences one assertion examines.
	Matches           = 5000
	DiagnosticRecords = 200
	DiagnosticBytes   = 256 << 10
	// StackBytes is the size of all exceptions' stacks together.
	StackBytes = 32 << 10
	// SourceBytes is how much of the texts of a spec and its flows a report holds.
	SourceBytes = 128 << 10
	// Requests is how many of a run's requests are remembered.
	Requests  = 5000
	Tabs      = 50
	Frames    = 200
	Downloads = 200
	// CallBytes is the size of a request's body, or of its answer, that is read for the call's name and errors.
	CallBytes = 4 << 20
	// TextBytes is the length of one text of the page in a report.
	TextBytes = 4096
)

// Pictures.
const (
	// PictureHeight is the height of one file of the full page, PageHeight
	// that of all its files, and PageWidth their width, in pixels.
	PictureHeight = 20_000
	PageHeight    = 40_000
	PageWidth     = 4096
	// PanelHeight is the height of the full page where a panel scrolls, which is often a list with no end.
	PanelHeight = 10_000
	// PagePixels bounds the memory for a page that is both wide and tall.
	PagePixels = 64_000_000
	CloseUps   = 200
	// ExamineBudget is the time past a timeout for examining things that are far
	// apart, and FullPageBudget the time for the full-page picture.
	ExamineBudget  = 20 * time.Second
	FullPageBudget = 20 * time.Second
)

// Evidence.
const (
	// EvidenceFiles is what one in-toto statement can name.
	EvidenceFiles = 1024
	// EvidenceFileBytes is the size of one file of a proof, and BundleBytes
	// that of its signature.
	EvidenceFileBytes = 512 << 20
	BundleBytes       = 4 << 20
	KeyBytes          = 64 << 10
)

// DraftLines is how many lines of a page's ARIA snapshot init chooses from.
const DraftLines = 5000

// Zips of evidence.
const (
	// ZipEntries also bounds the folders that the names imply, and ZipListBytes is the size of the zip's own list of entries.
	ZipEntries   = 100_000
	ZipListBytes = 20 << 20
	ZipNameBytes = 1024
	// ZipBytes is the size of a zip, and of all its files once expanded.
	ZipBytes = 4 << 30
	// ZipExpansion is how many times its own size a zip may expand to, once
	// that is more than ZipSmallBytes.
	ZipExpansion  = 100
	ZipSmallBytes = 64 << 20
)

// ClockSkew is how far in the future a proof may be dated when its age matters.
const ClockSkew = 5 * time.Minute

// Tickets.
const (
	// TicketZipBytes is the size of the zips for one ticket, which publish holds in memory.
	TicketZipBytes = 256 << 20
	// TicketAnswerBytes is the size of one answer, and TicketComments how many
	// of an issue's comments are searched for an earlier publication.
	TicketAnswerBytes = 64 << 20
	TicketComments    = 20_000
	// TicketTimeout is the time for one request, its upload included.
	TicketTimeout = 5 * time.Minute
	// A rate limit is waited out TicketRetries times, for at most TicketWait each.
	TicketRetries = 4
	TicketWait    = time.Minute
)

// Signing with outside services.
const (
	// SigningBudget is the time for all the services of one signature.
	SigningBudget = 2 * time.Minute
	// TrustFileBytes is the size of a trusted root, a signing config or an identity token.
	TrustFileBytes = 1 << 20
)

// Timelines.
const (
	Events         = 1000
	TimelineFrames = 60
	// TimelineBytes is the size of all frames together.
	TimelineBytes = 16 << 20
)

// Suites.
const (
	SuiteSpecs = 20_000
	// SuiteProofs counts every attempt.
	SuiteProofs = 100_000
	Retries     = 10
	Shards      = 10_000
)

// Visual and accessibility assertions.
const (
	BaselineBytes = 64 << 20
	// Regions is how many changed regions one comparison records, and Findings
	// how many violations, and again how many undecided findings, one scan does.
	Regions  = 50
	Findings = 100
	// ScanTimeout bounds one accessibility scan.
	ScanTimeout = 60 * time.Second
)

// Answers to an agent.
const (
	// AnswerBytes is the size of an answer's text in JSON. Some clients cut at 12,000 bytes without a word.
	AnswerBytes = 10_000
	// InlinePictureSide is the longest side, in pixels, that models take once they have been sent many pictures.
	InlinePictureSide = 2000
	// InlinePictureBytes is the size of a picture in base64.
	InlinePictureBytes = 5 << 20
)

// Stop hooks.
const (
	// HookInputBytes is the size of a hook's input, which holds the agent's last message.
	HookInputBytes = 64 << 20
	// HookQuoteBytes is how much of the failures one answer quotes, and HookLineBytes how much of one line.
	HookQuoteBytes = 6000
	HookLineBytes  = 600
	// HookSettingsBytes is the size of a client's settings file that a hook is added to.
	HookSettingsBytes = 8 << 20
	// HookLogBytes is how much of its hooks' messages is shown after a headless client.
	HookLogBytes = 64 << 10
	// HookMemory is how long a count of blocks is kept.
	HookMemory = 7 * 24 * time.Hour
)
