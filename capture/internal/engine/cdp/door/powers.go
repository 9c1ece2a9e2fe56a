package door

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/schema"
)

// refused matches the methods that would give an agent a way in that outlasts its connection.
var refused = regexp.MustCompile(`^(Extensions\.|Tethering\.|PWA\.|Target\.(exposeDevToolsProtocol|openDevTools|setRemoteLocations)$)`)

// powers says which power a method uses. The first row that matches counts, and a method with none only looks.
var powers = []struct {
	methods *regexp.Regexp
	use     engine.PowerUsed
}{
	// Playwright sends these two to every tab, whatever the agent does.
	{regexp.MustCompile(`^Emulation\.set(FocusEmulationEnabled|EmulatedMedia)$`), engine.PowerUsed{}},
	{regexp.MustCompile(`^(Input\.(dispatch|insert|ime|synthesize|emulate)|DOM\.setFileInputFiles|Page\.handleJavaScriptDialog|Autofill\.trigger)`), engine.PowerUsed{Power: schema.PowerInput}},
	{regexp.MustCompile(`^(Page\.(navigate|reload)|Target\.createTarget)`), engine.PowerUsed{Power: schema.PowerNavigation}},
	{regexp.MustCompile(`^(DOM\.(set(Attribute|Node(Name|Value)|OuterHTML)|remove|moveTo|copyTo|undo|redo|forceShow)|CSS\.(set|add|create|force)|` +
		`Page\.setDocumentContent|Debugger\.set(ScriptSource|VariableValue|ReturnValue)|Animation\.(set|seek))`), engine.PowerUsed{Power: schema.PowerPageWrites, Untraced: true}},
	{regexp.MustCompile(`^(Fetch\.enable|Network\.set(RequestInterception|BlockedURLs))`), engine.PowerUsed{Power: schema.PowerInterception}},
	{regexp.MustCompile(`^((Emulation|Page)\.(set|clear)(DeviceMetricsOverride|VisibleSize)|Browser\.set(WindowBounds|ContentsSize))`), engine.PowerUsed{Power: schema.PowerOverrides, Resizes: true}},
	{regexp.MustCompile(`^(Emulation\.set|Security\.set|Page\.setBypassCSP|Browser\.(grant|setPermission)|Network\.(emulate|setUserAgent|setExtraHTTP))`), engine.PowerUsed{Power: schema.PowerOverrides}},
	{regexp.MustCompile(`^ServiceWorker\.(deliver|dispatch)`), engine.PowerUsed{Power: schema.PowerWorkers, Untraced: true}},
	{regexp.MustCompile(`^IndexedDB\.(clear|delete)`), engine.PowerUsed{Power: schema.PowerDatabases}},
}

// parameters are those that we read, of any method.
type parameters struct {
	cookie
	Cookies                               []cookie
	Message, ProxyServer, FrameID         string
	RequestID, URL, Method                string
	PostData, RawResponse, ErrorReason    *string
	ResponseHeaders                       []struct{ Name, Value string }
	ResponseCode                          int
	Key, Origin, StorageKey, StorageTypes string
	StorageID                             struct {
		SecurityOrigin, StorageKey string
		IsLocalStorage             bool
	}
}

type cookie struct {
	Name     string
	Value    *string
	HTTPOnly bool
	Expires  float64
}

// inspect reports what a call does, and names the script in it.
func (c *client) inspect(m *call, target targetInfo) error {
	if refused.MatchString(m.Method) {
		return fmt.Errorf("%s is not allowed in a lent browser", m.Method)
	}
	var p parameters
	_ = json.Unmarshal(m.Params, &p) // what does not fit is for the browser to refuse
	if m.Method == "Target.sendMessageToTarget" {
		return c.inspectWrapped(m, p.Message)
	}
	for _, event := range slices.Concat(powerOf(m.Method, p, target), scriptPower(m, target.Type), c.fakes(m.Method, p), plantings(m.Method, p)) {
		c.door.emit(event)
	}
	return nil
}

// inspectWrapped is for older clients, which send a call for a tab as a text inside another.
func (c *client) inspectWrapped(m *call, message string) error {
	var inner call
	var params map[string]any
	if err := cmp.Or(json.Unmarshal([]byte(message), &inner), json.Unmarshal(m.Params, &params)); err != nil {
		return err
	}
	if err := c.inspect(&inner, targetInfo{Type: "page"}); err != nil {
		return err
	}
	// The answers are wrapped too, so no witness follows such a client into a world of its own.
	if inner.Method == "Page.createIsolatedWorld" {
		c.door.emit(engine.PowerUsed{Power: schema.PowerScripts, Untraced: true})
	}
	text, _ := json.Marshal(inner)
	params["message"] = string(text)
	m.Params, _ = json.Marshal(params)
	return nil
}

func powerOf(method string, p parameters, target targetInfo) []engine.Event {
	// A person cannot choose what a frame shows. A tab's id is that of its main frame.
	if method == "Page.navigate" && (target.Type == "iframe" || p.FrameID != "" && target.TargetID != "" && p.FrameID != target.TargetID) {
		return []engine.Event{engine.PowerUsed{Power: schema.PowerPageWrites, Untraced: true}}
	}
	for _, row := range powers {
		if use := row.use; row.methods.MatchString(method) {
			use.Untraced = use.Untraced || isScriptAddress(p.URL)
			return []engine.Event{use}
		}
	}
	return nil
}

func scriptPower(m *call, target string) []engine.Event {
	switch {
	case !nameScript(m):
		return nil
	case strings.HasSuffix(target, "worker"): // where there is no witness
		return []engine.Event{engine.PowerUsed{Power: schema.PowerWorkers, Untraced: true}}
	case strings.HasPrefix(m.Method, "Page."):
		return []engine.Event{engine.PowerUsed{Power: schema.PowerStartupScripts}}
	}
	return []engine.Event{engine.PowerUsed{Power: schema.PowerScripts}}
}

// fakes returns the events for a call that keeps a request from the server, or the server's answer from the page.
func (c *client) fakes(method string, p parameters) []engine.Event {
	intercepts := strings.HasPrefix(method, "Fetch.continueRe") || method == "Network.continueInterceptedRequest"
	blocked := method == "Fetch.failRequest" || intercepts && p.ErrorReason != nil
	answered := method == "Fetch.fulfillRequest" || p.ProxyServer != "" ||
		intercepts && (p.URL != "" || p.Method != "" || p.PostData != nil || p.RawResponse != nil || p.ResponseCode != 0)
	c.mu.Lock()
	id := c.paused[p.RequestID]
	if intercepts || blocked || answered {
		delete(c.paused, p.RequestID)
	}
	c.mu.Unlock()
	switch {
	case answered:
		return []engine.Event{engine.PowerUsed{Power: schema.PowerFakedAnswers, Untraced: id == ""}, engine.RequestFaked{ID: id}}
	case blocked:
		return []engine.Event{engine.RequestFaked{ID: id, Blocked: true}}
	}
	return nil
}

// plantings returns the events for a call that sets or removes cookies or stored values.
func plantings(method string, p parameters) (events []engine.Event) {
	stored := engine.Planted{Area: engine.AreaSession, Key: p.Key, Value: p.Value}
	// A storage key is an origin, a slash, and perhaps more.
	parts := strings.SplitN(cmp.Or(p.StorageID.SecurityOrigin, p.StorageID.StorageKey, p.Origin, p.StorageKey), "/", 4)
	if stored.Origin = strings.Join(parts[:min(3, len(parts))], "/"); p.StorageID.IsLocalStorage {
		stored.Area = engine.AreaLocal
	}
	switch method {
	case "Network.setCookie", "Network.deleteCookies", "Network.setCookies", "Storage.setCookies":
		for _, k := range append(p.Cookies, p.cookie) {
			if k.Expires > 0 && k.Expires < float64(time.Now().Unix()) {
				k.Value = nil
			}
			if k.Name != "" {
				events = append(events, engine.Planted{Area: engine.AreaCookie, Key: k.Name, Value: k.Value, HTTPOnly: k.HTTPOnly})
			}
		}
	case "Fetch.fulfillRequest", "Fetch.continueResponse":
		for _, header := range p.ResponseHeaders {
			if k, err := http.ParseSetCookie(header.Value); err == nil && strings.EqualFold(header.Name, "Set-Cookie") {
				events = append(events, engine.Planted{Area: engine.AreaCookie, Key: k.Name, Value: &k.Value, HTTPOnly: k.HttpOnly})
			}
		}
	case "Network.clearBrowserCookies", "Storage.clearCookies":
		events = append(events, engine.Planted{Area: engine.AreaCookie, All: true})
	case "DOMStorage.setDOMStorageItem", "DOMStorage.removeDOMStorageItem", "DOMStorage.clear":
		stored.All = method == "DOMStorage.clear"
		events = append(events, stored)
	case "Storage.clearDataForOrigin", "Storage.clearDataForStorageKey":
		for kind, event := range map[string]engine.Event{
			"cookies":       engine.Planted{Area: engine.AreaCookie, All: true},
			"local_storage": engine.Planted{Area: engine.AreaLocal, Origin: stored.Origin, All: true},
			"indexeddb":     engine.PowerUsed{Power: schema.PowerDatabases},
		} {
			if strings.Contains(p.StorageTypes, kind) || strings.Contains(p.StorageTypes, "all") {
				events = append(events, event)
			}
		}
	}
	return events
}
