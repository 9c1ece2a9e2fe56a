package traffic

import (
	"context"
	"fmt"
	"testing"
	"time"

	"browserproof/capture/internal/engine"
)

const api = "https://shop.test/api"

func (s scene) post(id, body string) {
	s.Record(engine.RequestBegan{ID: id, Tab: s.tab, Kind: "fetch", Method: "POST", URL: api, Body: body})
}

func (s scene) wantWrites(n int) {
	s.Helper()
	if writes := s.Writes(); len(writes) != n {
		s.Fatalf("writes: %v", writes)
	}
}

func TestLongPolls(t *testing.T) {
	renewed := func(s scene, body string) {
		s.post("1", `{"cursor": 1}`)
		s.StepBegins()
		time.Sleep(time.Millisecond)
		s.reply("1", 200)
		s.post("2", body)
	}
	play(t, "one that was running before the step renews itself", func(s scene) {
		renewed(s, `{"cursor": 2}`)
		s.after(readPatience, false)
		s.wantWrites(0)
	})
	play(t, "its renewal is reported before its end", func(s scene) {
		s.post("1", "")
		s.StepBegins()
		s.post("2", "")
		s.Record(engine.RequestEnded{ID: "1", Failure: engine.Aborted})
		s.after(readPatience, false)
	})
	play(t, "a look-alike that fails at once is a write", func(s scene) {
		renewed(s, `{"cursor": 2}`)
		s.reply("2", 500)
		s.after(time.Minute, false)
		s.wantWrites(1)
	})
	play(t, "another kind of body to its address is a write", func(s scene) {
		renewed(s, `{"title": "Mug"}`)
		s.after(time.Minute, true)
	})
	play(t, "the setup began it", func(s scene) {
		s.StepBegins()
		s.post("1", "")
		s.SetupEnds()
		s.StepBegins()
		s.after(readPatience, false)
	})
	play(t, "a slow save stays a write through the next step", func(s scene) {
		s.StepBegins()
		s.post("1", "")
		s.StepBegins()
		s.after(time.Minute, true)
	})
}

func TestWrites(t *testing.T) {
	play(t, "one that follows a write counts after the cutoff", func(s scene) {
		s.StepBegins()
		cutoff := time.Now().Add(time.Second)
		for i := range 5 {
			s.post(fmt.Sprint(i), fmt.Sprint("part=", i))
			if time.Sleep(3 * time.Second); !s.Committing(s.tab, true, cutoff) {
				s.Fatalf("part %d is not waited for", i)
			}
			s.reply(fmt.Sprint(i), 200)
		}
	})
	play(t, "a heartbeat does not put off the cutoff for ever", func(s scene) {
		s.StepBegins()
		cutoff := time.Now().Add(time.Second)
		for i := range 20 {
			time.Sleep(200 * time.Millisecond)
			s.post(fmt.Sprint(i), "")
			s.reply(fmt.Sprint(i), 200)
		}
		if s.Busy(s.tab, true, cutoff) {
			s.Error("it is still waited for")
		}
	})
	play(t, "a GraphQL query is a read, and a mutation has its errors read", func(s scene) {
		s.StepBegins()
		s.post("1", `{"query": "{me}"}`)
		s.post("2", `{"query": "mutation Pay {pay}"}`)
		s.Record(engine.RequestAnswered{ID: "2", Status: 200})
		s.Record(engine.RequestEnded{ID: "2", Body: func(context.Context) (string, error) { return `{"errors": [{"message": "Declined"}]}`, nil }})
		s.after(readPatience, false)
		if s.wantWrites(1); s.Writes()[0].Operation != "Pay" || s.Writes()[0].Refusal != "Declined" {
			s.Errorf("writes: %v", s.Writes())
		}
	})
	play(t, "an ignored one is only recorded", func(s scene) {
		s.Log = NewLog("/api")
		s.StepBegins()
		s.post("1", "")
		s.after(0, false)
		s.wantWrites(0)
	})
	for pageGets, writes := range map[int]int{500: 1, 202: 2} {
		play(t, fmt.Sprint("a service worker gets 500 and answers ", pageGets), func(s scene) {
			s.StepBegins()
			s.post("1", "")
			s.Record(engine.RequestBegan{ID: "2", Kind: "fetch", Method: "POST", URL: api, From: "https://shop.test/sw.js", ByServiceWorker: true})
			s.reply("2", 500)
			s.reply("1", pageGets)
			if s.wantWrites(writes); len(s.Diagnostics().Records) != 1 {
				s.Errorf("errors: %v", s.Diagnostics().Records)
			}
		})
	}
}

func TestAScriptIsNotWaitedForWithoutEnd(t *testing.T) {
	play(t, "of the page's own site", func(s scene) {
		s.ask("1", "script", "GET", "https://shop.test/app.js")
		time.Sleep(scriptPatience - time.Millisecond)
		waited := s.LoadingScripts(s.tab)
		if time.Sleep(time.Millisecond); !waited || s.LoadingScripts(s.tab) {
			s.Errorf("waited until just before its time was up: %v", waited)
		}
	})
}
