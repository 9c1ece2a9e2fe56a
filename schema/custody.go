package schema

// A Power is something that an agent can do with a lent browser, beyond looking.
type Power string

// The powers.
const (
	PowerInput          Power = "input"
	PowerNavigation     Power = "navigation"
	PowerScripts        Power = "scripts"
	PowerStartupScripts Power = "startup-scripts"
	PowerOverrides      Power = "overrides"
	PowerInterception   Power = "interception"
	PowerFakedAnswers   Power = "faked-answers"
	PowerPageWrites     Power = "page-writes"
	PowerErrorHandlers  Power = "error-handlers"
	PowerCookies        Power = "cookies"
	PowerStorage        Power = "storage"
	PowerDatabases      Power = "databases"
	PowerWorkers        Power = "workers"
)

var deeds = []struct {
	power Power
	deed  string
}{
	{PowerInput, "clicked or typed"},
	{PowerNavigation, "opened addresses"},
	{PowerScripts, "ran scripts"},
	{PowerStartupScripts, "added start-up scripts"},
	{PowerOverrides, "overrode the browser's settings"},
	{PowerInterception, "intercepted requests"},
	{PowerFakedAnswers, "faked answers"},
	{PowerPageWrites, "wrote into the page"},
	{PowerErrorHandlers, "took over the page's errors"},
	{PowerCookies, "set or removed cookies"},
	{PowerStorage, "wrote to the site's storage"},
	{PowerDatabases, "wrote to the site's databases in the browser"},
	{PowerWorkers, "changed workers or their caches"},
}

// Powers returns all the powers, the most ordinary first.
func Powers() (all []Power) {
	for _, row := range deeds {
		all = append(all, row.power)
	}
	return all
}

// Deed says what an agent that used the power did, as in "ran scripts".
func (p Power) Deed() string {
	for _, row := range deeds {
		if row.power == p {
			return row.deed
		}
	}
	return "used " + string(p)
}

// A Recheck is a second look at an assertion that passed in a page where an agent had left traces.
type Recheck struct {
	// Undone is the observation in the same tab, once the writes of the agent's scripts were undone.
	Undone *Observation `json:"undone,omitempty"`
	// Lasting is a power that the agent used, and whose effect on the tab could not be undone.
	Lasting Power `json:"lasting,omitempty"`
	// Afresh is then the observation in a new tab at the same address, if such a tab can show anything.
	Afresh *Observation `json:"afresh,omitempty"`
}
