package door

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/coder/websocket"

	"browserproof/capture/internal/engine/cdp/devtools"
)

// maxBacklog is how many bytes may pass in one message, or wait for a client that does not read. It is Chromium's own limit.
const maxBacklog = 256 << 20

// A client is one WebSocket connection. It has a session of its own with the browser, under
// which are all the sessions that it opens, so that ending that one ends all that it set up.
type client struct {
	door   *Door
	socket *websocket.Conn
	// top is the session that a call with no session's id is for.
	top devtools.Session
	// life ends when the client leaves or is cut off.
	life context.Context
	end  context.CancelFunc
	// waiting tells the writer that there is something in backlog.
	waiting chan struct{}

	mu sync.Mutex
	// sessions has the target of each of the client's sessions.
	sessions map[string]targetInfo
	// calls are the unanswered ones, by the ids that we gave them. The client's own ids could clash with ours.
	calls  map[int]call
	lastID int
	// paused has the network's id for each request that the client has intercepted.
	paused map[string]string
	// backlog keeps a slow client from holding up the goroutine that reads the browser.
	backlog     []devtools.Message
	backlogSize int
}

// A call is a message from a client.
type call struct {
	ID        *int64          `json:"id,omitempty"`
	SessionID string          `json:"sessionId,omitempty"`
	Method    string          `json:"method"`
	Params    json.RawMessage `json:"params,omitempty"`
}

func (d *Door) serveSocket(w http.ResponseWriter, r *http.Request) {
	// Sessions are opened and ended whatever becomes of the client, so that none is left behind.
	lasting := context.WithoutCancel(r.Context())
	own, err := d.root.Open(lasting, "Target.attachToBrowserTarget", nil)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = d.root.Call(lasting, "Target.detachFromTarget", devtools.Params{"sessionId": own.ID}, nil) }()
	c := &client{door: d, top: own, waiting: make(chan struct{}, 1), sessions: map[string]targetInfo{}, calls: map[int]call{}, paused: map[string]string{}}
	c.life, c.end = context.WithCancel(d.life)
	defer c.close()
	if err := c.attach(lasting, r.PathValue("target")); err != nil {
		http.Error(w, err.Error(), http.StatusNotFound)
		return
	}
	if c.socket, err = websocket.Accept(w, r, nil); err != nil {
		return
	}
	defer func() { _ = c.socket.CloseNow() }()
	c.socket.SetReadLimit(maxBacklog)
	go c.write()
	c.read()
}

// attach starts to listen to the browser, or to one target if the client came for that alone.
func (c *client) attach(ctx context.Context, target string) (err error) {
	var about struct{ TargetInfo targetInfo }
	if own := c.top; target != "" {
		if err := own.Call(ctx, "Target.getTargetInfo", devtools.Params{"targetId": target}, &about); err != nil {
			return err
		}
		if c.top, err = own.Open(ctx, "Target.attachToTarget", devtools.Params{"targetId": target, "flatten": true}); err != nil {
			return err
		}
		c.sessions[own.ID] = targetInfo{}
		own.Listen(func(m devtools.Message) {
			if m.Method == "Target.detachedFromTarget" {
				c.end()
			}
		})
	}
	c.sessions[c.top.ID] = about.TargetInfo
	c.top.Listen(c.fromBrowser)
	return nil
}

func (c *client) close() {
	c.end()
	c.mu.Lock()
	defer c.mu.Unlock()
	for id := range c.sessions {
		c.top.Conn.Session(id).Listen(nil)
	}
}

func (c *client) read() {
	for {
		_, data, err := c.socket.Read(c.life)
		if err != nil || c.life.Err() != nil {
			return
		}
		var m call
		if err := json.Unmarshal(data, &m); err != nil || m.ID == nil {
			c.refuse(m, -32600, "Message must be an object with an integer 'id' and a 'method'")
		} else {
			c.fromClient(m)
		}
	}
}

func (c *client) fromClient(m call) {
	m.SessionID = cmp.Or(m.SessionID, c.top.ID)
	c.mu.Lock()
	target, owned := c.sessions[m.SessionID]
	c.mu.Unlock()
	if !owned {
		m.SessionID = ""
		c.refuse(m, -32001, "Session with given id not found.")
	} else if err := c.inspect(&m, target); err != nil {
		c.refuse(m, -32000, err.Error())
	} else {
		c.witnessFutureWorlds(m)
		c.send(m)
	}
}

// send passes a call to the browser. The answer to one with no id goes to nobody.
func (c *client) send(m call) {
	_ = c.top.Conn.Send(c.life, devtools.Message{ID: c.expect(m), SessionID: m.SessionID, Method: m.Method, Params: m.Params})
}

func (c *client) expect(m call) (id int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.lastID++
	c.calls[c.lastID] = call{ID: m.ID, SessionID: m.SessionID, Method: m.Method}
	return c.lastID
}

func (c *client) refuse(m call, code int, why string) {
	c.fromBrowser(devtools.Message{ID: c.expect(m), SessionID: m.SessionID, Error: &devtools.Error{Code: code, Message: why}})
}

func (c *client) fromBrowser(m devtools.Message) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.life.Err() != nil {
		return
	}
	switch m.Method {
	case "Target.attachedToTarget":
		a := devtools.ParamsOf[struct {
			SessionID  string
			TargetInfo targetInfo
		}](m)
		c.sessions[a.SessionID] = a.TargetInfo
		c.top.Conn.Session(a.SessionID).Listen(c.fromBrowser)
	case "Target.detachedFromTarget":
		id := devtools.ParamsOf[struct{ SessionID string }](m).SessionID
		delete(c.sessions, id)
		c.top.Conn.Session(id).Listen(nil)
	case "Fetch.requestPaused":
		e := devtools.ParamsOf[struct{ RequestID, NetworkID string }](m)
		c.paused[e.RequestID] = e.NetworkID
	}
	c.backlog = append(c.backlog, m)
	if c.backlogSize += len(m.Params) + len(m.Result); c.backlogSize > maxBacklog {
		c.end()
	}
	select {
	case c.waiting <- struct{}{}:
	default:
	}
}

func (c *client) write() {
	defer c.end()
	for c.life.Err() == nil {
		select {
		case <-c.waiting:
		case <-c.life.Done():
		}
		c.mu.Lock()
		backlog := c.backlog
		c.backlog, c.backlogSize = nil, 0
		c.mu.Unlock()
		for _, m := range backlog {
			if c.toClient(m) != nil {
				return
			}
		}
	}
}

// toClient gives a message the id and the session by which the client knows it, and sends it.
func (c *client) toClient(m devtools.Message) error {
	c.mu.Lock()
	answered := c.calls[m.ID]
	delete(c.calls, m.ID)
	c.mu.Unlock()
	if m.Method == "" && answered.ID == nil && answered.SessionID != "" {
		return nil
	}
	c.witnessNewWorld(answered, m)
	if m.ID = 0; m.SessionID == c.top.ID {
		m.SessionID = ""
	}
	data := m.Bytes()
	if answered.ID != nil {
		id, _ := json.Marshal(answered.ID) // which may be 0, and so cannot be left to m
		data = append([]byte(`{"id":`+string(id)+`,`), data[1:]...)
	}
	return c.socket.Write(c.life, websocket.MessageText, data)
}
