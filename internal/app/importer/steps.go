package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"browserproof/internal/app/transcript"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

func (c *converter) setViewport(s step) {
	size := schema.Viewport{Width: s.Width, Height: s.Height}
	switch {
	case min(s.Width, s.Height) < 1 || max(s.Width, s.Height) > limits.ViewportSide:
		c.leaveOut(fmt.Sprintf("a window's sides are from 1 to %d pixels", limits.ViewportSide))
		return
	case len(c.Entries) == 0:
		c.Viewport = size
	default:
		c.add(s, transcript.Entry{Action: "resize", Viewport: size})
	}
	if s.IsMobile || s.HasTouch {
		c.notes = append(c.notes, c.place+" gives only the window's size; for a touch screen, name a \"device\"")
	}
}

var openable = regexp.MustCompile(`^(?i)(https?|file)://`)

func (c *converter) navigate(s step) {
	switch {
	case !openable.MatchString(s.URL):
		c.leaveOut("only http, https and file addresses are opened")
		return
	case c.URL == "" && len(c.Entries) > 0:
		c.notes = append(c.notes, "the steps before "+c.place+" are left out: no page was open for them")
		c.Entries = nil
		fallthrough
	case c.URL == "":
		c.URL = transcript.InProject(c.Project, s.URL)
	default:
		c.add(s, transcript.Entry{Action: "navigate", URL: transcript.FromPage(c.address, s.URL)})
	}
	c.address, c.inSecret = s.URL, false
	clear(c.scrolled)
}

var (
	buttons = map[string]string{"": "", "primary": "", "auxiliary": "middle", "secondary": "right"}
	canvas  = regexp.MustCompile(`\bcanvas(\[\d+\]|:nth-of-type\(\d+\))?$`)
)

func (c *converter) click(s step) {
	button, known := buttons[s.Button]
	if !known {
		c.leaveUnchecked("a click has no back or forward button; use the step of that name")
		return
	}
	e := transcript.Entry{Action: "click", Button: button, Modifiers: slices.Clone(c.held), OnlyFocuses: true}
	if s.Type == "doubleClick" {
		e.Action, e.OnlyFocuses = "dblclick", false
	}
	// Elsewhere the middle does as well, and outlasts a change of layout.
	if slices.ContainsFunc(slices.Concat(s.Selectors...), canvas.MatchString) {
		e.Position = &schema.Point{X: s.OffsetX, Y: s.OffsetY}
	}
	c.inSecret = s.takesSecret(c.SecretFields)
	c.act(s, e)
}

// editingKey matches the keys whose whole effect is in the field's next value.
var editingKey = regexp.MustCompile(`^(Shift\+)?(.|Space|Backspace|Delete|Home|End|ArrowLeft|ArrowRight)$|^ControlOrMeta\+[avxz]$`)

func (c *converter) change(s step) {
	if s.Value == nil || strings.HasPrefix(*s.Value, `C:\fakepath\`) {
		c.leaveUnchecked("the recording does not hold what was entered; for a file, write an \"upload\" step")
		return
	}
	e := transcript.Entry{Action: "fill", Target: s.target(), Value: s.Value}
	if c.inSecret = s.takesSecret(c.SecretFields); c.inSecret {
		e.Secret = cmp.Or(s.name(), "password")
	}
	before := len(c.Entries)
	for before > 0 && c.Entries[before-1].Action == "press" && editingKey.MatchString(c.Entries[before-1].Key) {
		before--
	}
	// Keys that led up to a secret may spell it.
	if c.inSecret || before > 0 && c.Entries[before-1].HasTargetOf(e) {
		c.Entries = c.Entries[:before]
	}
	c.act(s, e)
}

// modifier returns the spec's name for a modifier key, or "" for any other key.
func modifier(key string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(key, "Left"), "Right")
	return map[string]string{"Shift": "Shift", "Alt": "Alt", "Control": "ControlOrMeta", "Meta": "ControlOrMeta"}[name]
}

var pressable = regexp.MustCompile(`^([!-~]|Space|(Numpad)?Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F([1-9]|1[0-2])|Key[A-Z]|Digit\d)$`)

func (c *converter) keyDown(s step) {
	key := cmp.Or(map[string]string{" ": "Space", "\r": "Enter", "\n": "Enter"}[s.Key], s.Key)
	isCharacter := utf8.RuneCountInString(s.Key) == 1 && key != "Enter" || strings.HasPrefix(key, "Key") || strings.HasPrefix(key, "Digit")
	switch name := modifier(key); {
	case name != "":
		if !slices.Contains(c.held, name) {
			c.held = append(c.held, name)
		}
	case slices.Contains([]string{"CapsLock", "AltGraph", "Dead", "Process"}, key): // they only shape the text of the next change
	case isCharacter && c.inSecret:
		c.leaveOut("its key may be a part of a secret")
	case !pressable.MatchString(key):
		c.leaveOut("a run cannot press its key")
	default:
		c.inSecret = c.inSecret && key != "Tab"
		c.add(s, transcript.Entry{Action: "press", Key: strings.Join(append(slices.Clone(c.held), key), "+"), OnlyFocuses: key == "Tab"})
	}
}

// keyUp adds nothing, since a press has both halves.
func (c *converter) keyUp(s step) {
	c.held = slices.DeleteFunc(c.held, func(name string) bool { return name == modifier(s.Key) })
}

// scroll turns the recording's positions into distances.
func (c *converter) scroll(s step) {
	what := fmt.Sprint(s.Target, s.Frame, s.Selectors)
	from := c.scrolled[what]
	c.scrolled[what] = schema.Point{X: s.X, Y: s.Y}
	e := transcript.Entry{Action: "scroll", By: &schema.Point{X: s.X - from.X, Y: s.Y - from.Y}}
	if s.X == 0 && s.Y == 0 {
		e.By, e.To = nil, "top"
	}
	switch {
	case e.By != nil && *e.By == schema.Point{}:
	case len(s.Selectors) > 0:
		c.act(s, e)
	case len(s.Frame) > 0:
		c.leaveOut("a frame is scrolled only to a target in it")
	default:
		c.add(s, e)
	}
}
