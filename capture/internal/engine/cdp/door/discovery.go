package door

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
	"browserproof/schema"
)

// routes has what a debugging port serves: the lists by which clients find the browser and its tabs, and their WebSockets.
func (d *Door) routes() http.Handler {
	routes := http.NewServeMux()
	for _, path := range []string{"/{$}", "/devtools/browser", "/devtools/browser/", "/devtools/page/{target}"} {
		routes.HandleFunc(path, d.serveSocket)
	}
	for path, answer := range map[string]func(*http.Request) (any, error){
		"/json": d.list, "/json/list": d.list, "/json/version": d.version, "PUT /json/new": d.newTab,
		"/json/activate/{target}": d.onTarget("Target.activateTarget", "Target activated"),
		"/json/close/{target}":    d.onTarget("Target.closeTarget", "Target is closing"),
	} {
		routes.HandleFunc(path, serveAnswer(answer))
		routes.HandleFunc(path+"/{$}", serveAnswer(answer))
	}
	// The browser gives this out only on a port of its own.
	routes.HandleFunc("/json/protocol", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "a lent browser does not describe its protocol\nhave the client use its own copy; for chrome-remote-interface, pass local: true", http.StatusNotFound)
	})
	return routes
}

func serveAnswer(answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := answer(r)
		if text, plain := value.(string); err != nil {
			http.Error(w, err.Error(), http.StatusNotFound)
		} else if plain {
			_, _ = w.Write([]byte(text))
		} else {
			w.Header().Set("Content-Type", "application/json; charset=UTF-8")
			_ = json.NewEncoder(w).Encode(value)
		}
	}
}

func (d *Door) socketAddress(r *http.Request, path string) string {
	return "ws://" + r.Host + "/" + d.token + "/devtools/" + path
}

var webKitVersion = regexp.MustCompile(`AppleWebKit/(\S*)|$`)

func (d *Door) version(r *http.Request) (any, error) {
	var v struct{ Product, ProtocolVersion, UserAgent, JSVersion, Revision string }
	err := d.root.Call(r.Context(), "Browser.getVersion", nil, &v)
	return map[string]string{
		"Browser": v.Product, "Protocol-Version": v.ProtocolVersion, "User-Agent": v.UserAgent, "V8-Version": v.JSVersion,
		"WebKit-Version":       webKitVersion.FindStringSubmatch(v.UserAgent)[1] + " (" + v.Revision + ")",
		"webSocketDebuggerUrl": d.socketAddress(r, "browser/"+d.token),
	}, err
}

type targetInfo struct{ TargetID, Type, Title, URL string }

func (d *Door) entry(r *http.Request, t targetInfo) map[string]string {
	return map[string]string{
		"id": t.TargetID, "type": t.Type, "title": t.Title, "url": t.URL, "description": "", "webSocketDebuggerUrl": d.socketAddress(r, "page/"+t.TargetID),
	}
}

// list has the tabs first, since simple clients take the first entry.
func (d *Door) list(r *http.Request) (any, error) {
	var all struct{ TargetInfos []targetInfo }
	err := d.root.Call(r.Context(), "Target.getTargets", devtools.Params{"filter": []devtools.Params{{"type": "browser", "exclude": true}, {"type": "tab", "exclude": true}, {}}}, &all)
	tabs, others := []map[string]string{}, []map[string]string{}
	for _, t := range all.TargetInfos {
		if t.Type == "page" {
			tabs = append(tabs, d.entry(r, t))
		} else {
			others = append(others, d.entry(r, t))
		}
	}
	return append(slices.Clip(tabs), others...), err
}

func (d *Door) newTab(r *http.Request) (any, error) {
	query, _, _ := strings.Cut(r.URL.RawQuery, "&")
	address, err := url.PathUnescape(query)
	if err != nil {
		return nil, err
	}
	d.emit(engine.PowerUsed{Power: schema.PowerNavigation, Untraced: isScriptAddress(address)})
	created := targetInfo{Type: "page", URL: cmp.Or(address, "about:blank")}
	err = d.root.Call(r.Context(), "Target.createTarget", devtools.Params{"url": created.URL}, &created)
	return d.entry(r, created), err
}

func (d *Door) onTarget(method, answer string) func(*http.Request) (any, error) {
	return func(r *http.Request) (any, error) {
		return answer, d.root.Call(r.Context(), method, devtools.Params{"targetId": r.PathValue("target")}, nil)
	}
}
