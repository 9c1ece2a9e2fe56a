package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// addManuals adds a manual page for a command and for each command below it.
// They are made from --help, so that the binary needs no code to write them.
func (r *release) addManuals(binary string, words []string, summary string) error {
	text, err := output(nil, binary, slices.Concat(words, []string{"--help"})...)
	if err != nil {
		return err
	}
	name, h := strings.Join(append([]string{"browserproof"}, words...), "-"), parseHelp(string(text))
	r.manuals[name+".1"] = file{data: []byte(h.manual(name, summary, r.version, r.date))}
	for _, sub := range h.commands() {
		if err := r.addManuals(binary, slices.Concat(words, []string{sub.term}), sub.meaning); err != nil {
			return err
		}
	}
	return nil
}

// A help has the lines under each of cobra's headings, and under "" those before the first.
type help map[string][]string

var helpHeading = regexp.MustCompile(`^(Usage|Aliases|Examples|Available Commands|Flags|Global Flags):$`)

func parseHelp(text string) help {
	h, heading := help{}, ""
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		if match := helpHeading.FindStringSubmatch(line); match != nil {
			heading = match[1]
		} else if !strings.HasPrefix(line, `Use "browserproof`) {
			h[heading] = append(h[heading], line)
		}
	}
	return h
}

// A definition is a flag or a command, and what it does.
type definition struct{ term, meaning string }

// definitionLine tells a new term from the further lines of a meaning, which are indented more.
var definitionLine = regexp.MustCompile(`^ {2,6}(\S.*?)(?: {2,}|$)(.*)`)

// commandLine allows for the single space that follows the longest name.
var commandLine = regexp.MustCompile(`^ {2}(\S+) +(.*)`)

func definitions(lines []string, form *regexp.Regexp) (list []definition) {
	for _, line := range lines {
		if match := form.FindStringSubmatch(line); match != nil {
			list = append(list, definition{match[1], match[2]})
		} else if more := strings.TrimSpace(line); more != "" && len(list) > 0 {
			list[len(list)-1].meaning += " " + more
		}
	}
	return list
}

func (h help) commands() []definition {
	return slices.DeleteFunc(definitions(h["Available Commands"], commandLine), func(d definition) bool { return d.term == "help" })
}

// manual returns the page in roff.
func (h help) manual(name, summary, version string, date time.Time) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH %s 1 %s \"browserproof %s\"\n.nh\n.ad l\n", roff(strings.ToUpper(name)), date.Format(time.DateOnly), version)
	fmt.Fprintf(&page, ".SH NAME\n%s \\- %s\n", roff(name), roff(summary))
	section := func(title, body string) {
		if body != "" {
			fmt.Fprintf(&page, ".SH %s\n%s", title, body)
		}
	}
	section("SYNOPSIS", verbatim(h["Usage"]))
	section("DESCRIPTION", paragraphs(h[""]))
	commands := h.commands()
	for i := range commands {
		commands[i].term = name + "-" + commands[i].term + "(1)"
	}
	section("COMMANDS", tagged(commands))
	section("OPTIONS", tagged(definitions(slices.Concat(h["Flags"], h["Global Flags"]), definitionLine)))
	section("EXAMPLES", verbatim(h["Examples"]))
	if name != "browserproof" {
		section("SEE ALSO", ".BR browserproof (1)\n")
	}
	return page.String()
}

// paragraphs lets man fill prose, and keeps the lines of a paragraph that has any indented.
func paragraphs(lines []string) (body string) {
	for paragraph := range strings.SplitSeq(strings.Trim(strings.Join(lines, "\n"), "\n"), "\n\n") {
		if start := "\n" + paragraph; strings.Contains(start, "\n ") || strings.Contains(start, "\n\t") {
			body += ".PP\n.nf\n" + roff(paragraph) + "\n.fi\n"
		} else {
			body += ".PP\n" + roff(paragraph) + "\n"
		}
	}
	return body
}

func verbatim(lines []string) string {
	text := strings.TrimSpace(strings.ReplaceAll(strings.Join(lines, "\n"), "\n  ", "\n"))
	if text == "" {
		return ""
	}
	return ".nf\n" + roff(text) + "\n.fi\n"
}

func tagged(list []definition) (body string) {
	for _, d := range list {
		body += fmt.Sprintf(".TP\n\\fB%s\\fR\n%s\n", roff(d.term), roff(d.meaning))
	}
	return body
}

// roffEscapes keep the characters that roff would turn into typographic ones, so that an example can be copied.
var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "^", `\(ha`, "~", `\(ti`, "\n.", "\n\\&.")

var notASCII = regexp.MustCompile(`[^\x00-\x7f]`)

// roff escapes text, so that no line of it is a request.
func roff(text string) string {
	return notASCII.ReplaceAllStringFunc(roffEscapes.Replace("\n" + text)[1:], func(letter string) string {
		return fmt.Sprintf(`\[u%04X]`, []rune(letter)[0])
	})
}
