package schema

// This file holds the one table of assertion types and step types. Code that
// has to treat some types differently asks for a trait, and never for a name.

// AssertionTraits say what the rest of the program has to know about a type of assertion.
type AssertionTraits struct {
	// HasTarget is true if it can name elements.
	HasTarget bool
	// NeedsPixels is true if pictures decide it.
	NeedsPixels bool
	// NeedsText is true if it searches the page's text.
	NeedsText bool
	// NeedsTraffic is true if it rests on what the page did earlier, which is unknown for a live tab.
	NeedsTraffic bool
	// AsksServer is true if it sends a request of its own, and does not look at the page.
	AsksServer bool
	// ReadsAnswer is true if it compares what an agent said, and does not look at the page.
	ReadsAnswer bool
	// HasBranches is true if it has assertions of its own, and observes nothing itself.
	HasBranches bool
	// ReadsData is true if what it compares is written for programs, where a point is a decimal point in any locale.
	ReadsData bool
	// StatesAbsence is true if it holds on a blank page.
	StatesAbsence bool
	// OneMatchDecides is true if one match that is seen makes it hold, so that the others need no examining.
	OneMatchDecides bool
	// HasBaseline is true if it compares a picture with a stored one.
	HasBaseline bool
	// SecretValue is true if what it reads is always a secret. StoredValue is
	// true if what it reads is recorded only when the assertion compares it.
	SecretValue, StoredValue bool
	// MayReadPassword is true if what it reads is a secret when the element is a password field.
	MayReadPassword bool
	// CountsMatches is true if its range applies to the number of matches that are seen.
	CountsMatches bool
	// ReadsStatus is true if its range applies to the document's HTTP status.
	ReadsStatus bool

	// defaultArea is the value of "area" where the spec gives none.
	defaultArea string
}

var assertionTypes = map[string]AssertionTraits{
	"url":           {ReadsData: true},
	"title":         {},
	"status":        {ReadsStatus: true},
	"text":          {HasTarget: true, NeedsPixels: true, NeedsText: true, OneMatchDecides: true},
	"visible":       {HasTarget: true, NeedsPixels: true, OneMatchDecides: true},
	"count":         {HasTarget: true, NeedsPixels: true, CountsMatches: true},
	"value":         {HasTarget: true, NeedsPixels: true, MayReadPassword: true},
	"state":         {HasTarget: true, NeedsPixels: true},
	"attribute":     {ReadsData: true, HasTarget: true, NeedsPixels: true},
	"style":         {ReadsData: true, HasTarget: true, NeedsPixels: true},
	"aria":          {HasTarget: true, NeedsPixels: true},
	"screenshot":    {HasTarget: true, NeedsPixels: true, HasBaseline: true},
	"accessibility": {HasTarget: true, NeedsPixels: true},
	"intact":        {HasTarget: true, NeedsPixels: true, StatesAbsence: true},
	"request":       {NeedsTraffic: true},
	"noErrors":      {NeedsTraffic: true, StatesAbsence: true},
	"download":      {NeedsTraffic: true},
	"api":           {AsksServer: true, ReadsData: true},
	"answer":        {ReadsAnswer: true},
	"anyOf":         {HasBranches: true},
	"cookie":        {SecretValue: true, ReadsData: true},
	"storage":       {StoredValue: true, ReadsData: true, defaultArea: "local"},
}

// shortForms are other names for a type, in which "value" means "contains".
// The loader rewrites them, so no other code meets them.
var shortForms = map[string]string{"urlIncludes": "url", "titleIncludes": "title", "selectorVisible": "visible"}

// Traits returns the traits of a's type.
func (a Assertion) Traits() AssertionTraits { return assertionTypes[a.Type] }

// StatesAbsence reports whether a is true of a page on which nothing has happened yet.
func (a Assertion) StatesAbsence() bool {
	if a.Traits().HasBranches {
		return a.branchesStateAbsence()
	}
	holdsAtZero := a.Traits().CountsMatches && (a.AtLeast == nil || *a.AtLeast == 0)
	return a.Not || holdsAtZero || a.Traits().StatesAbsence
}

// StepTraits say what the rest of the program has to know about a type of step.
type StepTraits struct {
	// HasTarget is true if it can name an element.
	HasTarget bool
	// OnlyLooks is true if it does nothing to the page.
	OnlyLooks bool
	// ChangesData is true if it may change the site's data, and does not just move about.
	ChangesData bool
	// LeavesPage is true if it loads another document, which cuts off the requests of this one.
	LeavesPage bool
	// UsesPointer is true if it presses a mouse button on its target.
	UsesPointer bool
	// Types is true if it enters text, which may be a password.
	Types bool
	// Waits is true if it waits for a state, which is "visible" unless the step names another.
	Waits bool
	// IsCheckpoint is true if it has assertions of its own, which must hold before the next step.
	IsCheckpoint bool
	// AsksServer is true if it sends a request of its own, and leaves the page alone.
	AsksServer bool
}

var stepTypes = map[string]StepTraits{
	"click":         {HasTarget: true, ChangesData: true, UsesPointer: true},
	"dblclick":      {HasTarget: true, ChangesData: true, UsesPointer: true},
	"check":         {HasTarget: true, ChangesData: true, UsesPointer: true},
	"uncheck":       {HasTarget: true, ChangesData: true, UsesPointer: true},
	"fill":          {HasTarget: true, ChangesData: true, Types: true},
	"press":         {HasTarget: true, ChangesData: true, Types: true},
	"select":        {HasTarget: true, ChangesData: true},
	"upload":        {HasTarget: true, ChangesData: true},
	"tap":           {HasTarget: true, ChangesData: true, UsesPointer: true},
	"drag":          {HasTarget: true, ChangesData: true, UsesPointer: true},
	"type":          {HasTarget: true, ChangesData: true, Types: true},
	"hover":         {HasTarget: true},
	"scroll":        {HasTarget: true},
	"resize":        {},
	"switchTab":     {},
	"navigate":      {LeavesPage: true},
	"reload":        {LeavesPage: true},
	"back":          {LeavesPage: true},
	"forward":       {LeavesPage: true},
	"switchSession": {},
	"request":       {ChangesData: true, AsksServer: true},
	"remember":      {HasTarget: true, OnlyLooks: true},
	// The loader puts the flow's steps in its place, so no other code meets it.
	"use":        {},
	"waitFor":    {HasTarget: true, OnlyLooks: true, Waits: true},
	"assert":     {OnlyLooks: true, IsCheckpoint: true},
	"screenshot": {OnlyLooks: true},
}

// Traits returns the traits of s's action.
func (s Step) Traits() StepTraits { return stepTypes[s.Action] }
