package relay

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/engine/cdp/devtools"
)

// ignoredCalls start the names of the methods with which Playwright sets up a page its own way.
// The engine has done that already, so they are answered without reaching the browser.
var ignoredCalls = []string{
	"Emulation.", "Security.", "Log.", "Browser.setDownloadBehavior", "Browser.setWindowBounds", "Browser.close",
	"Page.setFontFamilies", "Page.bringToFront", "Target.activateTarget",
}

// withheldEvents are kept from Playwright. It would dismiss dialogs, which are the session's
// to answer, and a page can log faster than Playwright can read.
var withheldEvents = []string{"Page.javascriptDialogOpening", "Page.javascriptDialogClosed", "Runtime.consoleAPICalled", "Runtime.exceptionThrown"}

// answerOurselves reports whether it has answered a call of the client's in the browser's place.
// Otherwise it may have changed the call, so that it concerns the tab's context and not the default one.
func (r *relay) answerOurselves(m *devtools.Message) bool {
	var result any = struct{}{}
	var err error
	switch {
	case m.Method == "Target.setAutoAttach" && m.SessionID == "":
		err = r.present(r.tab.ID)
	case m.Method == "Target.createTarget":
		result, err = r.openHiddenTab()
	case m.Method == "Target.closeTarget" && devtools.ParamsOf[struct{ TargetID string }](*m).TargetID == r.tab.ID:
	case m.Method == "Page.enable" && r.tab.Live: // the headless shell would dismiss an open dialog when the client leaves
	case slices.ContainsFunc(ignoredCalls, func(prefix string) bool { return strings.HasPrefix(m.Method, prefix) }):
	case m.SessionID == "" && strings.HasPrefix(m.Method, "Storage."):
		params := devtools.Params{}
		_ = json.Unmarshal(m.Params, &params)
		m.Params, _ = json.Marshal(r.tab.InContext(params))
		return false
	case (m.Method == "DOM.getContentQuads" || m.Method == "DOM.getBoxModel") && r.mayPan(m):
		result, err = r.measureInLayout(m)
	case strings.HasPrefix(m.Method, "Input.dispatch") && r.mayPan(m):
		r.moveInputToScreen(m)
		return false
	case m.Method == "Page.createIsolatedWorld":
		r.mu.Lock()
		defer r.mu.Unlock()
		r.world = devtools.ParamsOf[struct{ WorldName string }](*m).WorldName
		return false
	default:
		return false
	}
	answer := devtools.Message{ID: m.ID, SessionID: m.SessionID}
	if answer.Result, _ = json.Marshal(result); err != nil {
		answer.Error = &devtools.Error{Message: err.Error()}
	}
	r.toClient(answer)
	return true
}

// present attaches to a tab in the client's name, which tells the client of it.
func (r *relay) present(targetID string) error {
	_, err := r.root.Open(r.life, "Target.attachToTarget", devtools.Params{"targetId": targetID, "flatten": true})
	return err
}

// openHiddenTab opens the tab in which Playwright reads or writes a context's storage.
func (r *relay) openHiddenTab() (any, error) {
	r.tab.HideNewTabs(true)
	defer r.tab.HideNewTabs(false)
	var created struct {
		TargetID string `json:"targetId"`
	}
	if err := r.tab.Browser.Call(r.life, "Target.createTarget", r.tab.InContext(devtools.Params{"url": "about:blank", "background": true}), &created); err != nil {
		return nil, err
	}
	return created, r.present(created.TargetID)
}

// passes reports whether a message of the browser's goes on to the client.
func (r *relay) passes(m devtools.Message) bool {
	if r.tab.Live && m.Method == "Runtime.executionContextCreated" {
		r.makeClientWorld(m)
	}
	return !slices.Contains(withheldEvents, m.Method)
}

// makeClientWorld makes the client's isolated world in a new document of a live
// tab. The browser does that by itself only for a client that has the Page domain on.
func (r *relay) makeClientWorld(m devtools.Message) {
	type auxData struct {
		IsDefault bool
		FrameID   string
	}
	created := devtools.ParamsOf[struct{ Context struct{ AuxData auxData } }](m).Context.AuxData
	r.mu.Lock()
	params := devtools.Params{"frameId": created.FrameID, "worldName": r.world, "grantUniveralAccess": true}
	r.mu.Unlock()
	if created.IsDefault && params["worldName"] != "" {
		engine.InBackground(func(ctx context.Context) {
			_ = r.root.Conn.Session(m.SessionID).Call(ctx, "Page.createIsolatedWorld", params, nil)
		})
	}
}
