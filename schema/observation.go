package schema

// An Observation is what the browser showed for one assertion: plain data and
// no judgement. Which fields are set depends on the assertion's type.
type Observation struct {
	// Unchecked says why nothing could be observed. Such an assertion never passes.
	Unchecked string `json:"unchecked,omitempty"`
	// Incomplete says what was not examined, so that absence cannot be concluded.
	Incomplete string `json:"incomplete,omitempty"`
	// Doubt says why what was not found may be there all the same, and what to do about it.
	// It is the third outcome, beside seen and absent: could not tell.
	Doubt string `json:"doubt,omitempty"`
	// Withheld is true if a secret was taken out after judging, so that the
	// result cannot be worked out again.
	Withheld bool `json:"withheld,omitempty"`

	// Text is the address, the title, an agent's answer, or the value of a cookie or storage entry; nil if there is none.
	Text *string `json:"text,omitempty"`
	// Number is the document's HTTP status.
	Number *int `json:"number,omitempty"`
	// Missing names the target or frame that was needed and is not in the page.
	Missing string `json:"missing,omitempty"`
	// Matches are the target's elements, or the places where a text occurs.
	Matches []Match `json:"matches,omitempty"`
	// Nearest is the most similar thing that is there, when nothing matched.
	Nearest string `json:"nearest,omitempty"`
	// Reader names the models that read the pictures for a drawn text, and their digest.
	Reader string `json:"reader,omitempty"`
	// Interrupted is true if a "not" assertion held on the settled page, then
	// did not, and then held again.
	Interrupted bool `json:"interrupted,omitempty"`

	// Branches has one observation for each alternative of an anyOf. Those of an inner anyOf stand in its place.
	Branches []Observation `json:"branches,omitempty"`

	Requests  []Request    `json:"requests,omitempty"`
	Errors    []Diagnostic `json:"errors,omitempty"`
	Downloads []Download   `json:"downloads,omitempty"`
	Visual    *Visual      `json:"visual,omitempty"`
	Scan      *Scan        `json:"scan,omitempty"`
	// Inspection is set for intact.
	Inspection *Inspection `json:"inspection,omitempty"`

	// Recheck is set where an agent had left traces in the page.
	Recheck *Recheck `json:"recheck,omitempty"`
}

// A Match is an element, or one occurrence of a text.
type Match struct {
	// Element describes the element, as in <div class="spinner">.
	Element string `json:"element,omitempty"`
	// Value is the text that occurs or what the element holds; nil if it holds no such thing.
	Value *string `json:"value,omitempty"`
	// Label is another spelling of Value: the text that a select shows, or a colour as the spec has it.
	Label string `json:"label,omitempty"`
	// Lacks says why the element cannot hold what was asked for.
	Lacks string `json:"lacks,omitempty"`
	// Secret is true for the value of a password field.
	Secret bool `json:"secret,omitempty"`
	// Off is true for the value of a checkbox or radio button that is not checked.
	Off bool `json:"off,omitempty"`
	// Numeric is true for the value of a number field or a slider, which has a decimal point in any locale.
	Numeric bool `json:"numeric,omitempty"`
	// Before and After are the text on either side of an occurrence, within its block.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Rendered is true if no style hides it. Seen is true if the pixels show it.
	Rendered bool `json:"rendered,omitempty"`
	Seen     bool `json:"seen"`
	// Drawn is true for a text that was read from the pixels of a canvas, an image or a video.
	// Confidence, from 0 to 1, is then that of the least certain character in it or next to it.
	Drawn      bool    `json:"drawn,omitempty"`
	Confidence float64 `json:"confidence,omitempty"`
	// Mostly is true for a text that is not seen whole, but that a person could still read.
	Mostly bool `json:"mostly,omitempty"`
	// Why says why it is not seen.
	Why string `json:"why,omitempty"`
	// Doubt says why a person may see it all the same, although the pixels did not show it.
	Doubt string `json:"doubt,omitempty"`
	// Flaw says why it proves less than it seems to, although it is seen.
	Flaw *Flaw `json:"flaw,omitempty"`
	// Behind describes the modal dialog or dimming layer that it is seen through.
	Behind string `json:"behind,omitempty"`
	// Masked is true if a mask hides it in the pictures.
	Masked bool `json:"masked,omitempty"`
	// Place is where a picture shows it.
	Place *Place `json:"place,omitempty"`
}

// A Flaw is something wrong with a match that is seen.
type Flaw struct {
	// Kind is the code of the warning that it leads to, such as "unreadable".
	Kind    string `json:"kind"`
	Message string `json:"message"`
}

// A Place is a rectangle in one of the proof's pictures, in that picture's pixels.
type Place struct {
	Picture string `json:"picture"`
	X       int    `json:"x"`
	Y       int    `json:"y"`
	Width   int    `json:"width"`
	Height  int    `json:"height"`
}

// A Request is one HTTP request of the page.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	// Status is 0 if there was no answer; Failure then says why, unless it is still awaited.
	Status  int    `json:"status,omitempty"`
	Failure string `json:"failure,omitempty"`
	// Operation names the call in the request's body, for an address that takes many, as GraphQL's does.
	Operation string `json:"operation,omitempty"`
	// Refusal is the error in the body of an answer whose status says that all went well.
	Refusal string `json:"refusal,omitempty"`
	// Body holds, as JSON, only those fields of what was sent that an assertion names. BodyUnread says why they are not known.
	Body       string `json:"body,omitempty"`
	BodyUnread string `json:"bodyUnread,omitempty"`
	// Faked is true if an agent answered or changed it, or blocked it as a write.
	Faked bool `json:"faked,omitempty"`
}

// A Download is a file that the page handed to the browser.
type Download struct {
	Filename string `json:"filename"`
	Size     int    `json:"size"`
	SHA256   string `json:"sha256,omitempty"`
	// Text is the file's text, where an assertion compares it. Cut is true if it is only a part of that.
	Text *string `json:"text,omitempty"`
	Cut  bool    `json:"cut,omitempty"`
	// Unreadable says why the file's text could not be read.
	Unreadable string `json:"unreadable,omitempty"`
	// Failure says why the download did not finish.
	Failure string `json:"failure,omitempty"`
}

// A Diagnostic is something that went wrong in the page, or a dialog that it opened.
type Diagnostic struct {
	// Kind is "exception", "console", "request", "http" or "dialog".
	Kind    string `json:"kind"`
	Message string `json:"message"`
	URL     string `json:"url,omitempty"`
	// Stack has the calls that led to an exception, one a line, the innermost first.
	Stack string `json:"stack,omitempty"`
	// AtMs counts from the start of the run.
	AtMs int `json:"atMs"`
}

// Diagnostics are the first diagnostics of a run. Dropped counts the rest.
type Diagnostics struct {
	Records []Diagnostic `json:"records"`
	Dropped int          `json:"dropped"`
}

// A Moment is the state of a tab when assertions were judged on it.
type Moment struct {
	// At is the "at" of the assertions that were judged here; "" for the main tab.
	At    string `json:"at,omitempty"`
	URL   string `json:"url"`
	Title string `json:"title"`
	// Status is the document's HTTP status, or 0 if it is unknown.
	Status   int `json:"status,omitempty"`
	WaitedMs int `json:"waitedMs"`
	// Writes are the requests to the page's own site, other than reads, that a step began.
	Writes []Request `json:"writes,omitempty"`
}
