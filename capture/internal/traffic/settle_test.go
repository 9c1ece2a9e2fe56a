package traffic

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
)

type fakeTab struct{ engine.Tab }

func (*fakeTab) URL() string { return "https://shop.test/cart" }

// A scene is a log with one tab, on a fake clock.
type scene struct {
	*testing.T
	*Log
	tab engine.Tab
}

func play(t *testing.T, name string, script func(scene)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { script(scene{t, NewLog(), &fakeTab{}}) })
	})
}

func (s scene) ask(id, kind, method, address string) {
	s.Record(engine.RequestBegan{ID: id, Tab: s.tab, Kind: kind, Method: method, URL: address})
}

func (s scene) reply(id string, status int) {
	s.Record(engine.RequestAnswered{ID: id, Status: status})
	s.Record(engine.RequestEnded{ID: id})
}

func (s scene) after(d time.Duration, busy bool) {
	s.Helper()
	time.Sleep(d)
	if got := s.Busy(s.tab, true, time.Now().Add(time.Hour)); got != busy {
		s.Fatalf("after %v more, busy is %v", d, got)
	}
}

func TestSettling(t *testing.T) {
	play(t, "a read is waited for only a while", func(s scene) {
		s.ask("1", "fetch", "GET", "https://shop.test/slow")
		s.after(readPatience-time.Millisecond, true)
		s.after(time.Millisecond, false)
	})
	play(t, "a script gets time to act on an answer", func(s scene) {
		s.ask("1", "xhr", "GET", "https://shop.test/cart.json")
		s.reply("1", 200)
		s.after(0, true)
		s.after(reactionTime, false)
	})
	play(t, "a step's write is waited for until it is answered", func(s scene) {
		s.StepBegins()
		s.ask("1", "fetch", "POST", "https://api.shop.test/pay")
		s.after(time.Minute, true)
		s.reply("1", 502)
		s.after(reactionTime, false)
		if writes := s.Writes(); len(writes) != 1 || writes[0].Status != 502 {
			s.Errorf("writes: %v", writes)
		}
	})
	play(t, "a post to another site, or before any step, is no write", func(s scene) {
		s.ask("1", "fetch", "POST", "https://shop.test/visit")
		s.StepBegins()
		s.ask("2", "fetch", "POST", "https://stats.test/hit")
		s.after(readPatience, false)
		if writes := s.Writes(); writes != nil {
			s.Errorf("writes: %v", writes)
		}
	})
	play(t, "a read that keeps being repeated is a poll", func(s scene) {
		for i := range 3 {
			s.ask(fmt.Sprint(i), "fetch", "GET", fmt.Sprint("https://shop.test/news?since=", i))
			s.reply(fmt.Sprint(i), 200)
		}
		s.ask("3", "fetch", "GET", "https://shop.test/news?since=3")
		s.after(reactionTime, false)
		s.StepBegins()
		s.ask("4", "fetch", "GET", "https://shop.test/news?since=4")
		s.after(0, true)
	})
	play(t, "only a document counts after the cutoff", func(s scene) {
		cutoff := time.Now()
		s.ask("1", "fetch", "GET", "https://shop.test/late")
		if s.Busy(s.tab, true, cutoff) {
			s.Error("a late read counts")
		}
		s.ask("2", "document", "GET", "https://shop.test/next")
		if !s.Busy(s.tab, true, cutoff) || s.AwaitedDocument(s.tab) != "https://shop.test/next" {
			s.Error("a late document does not count")
		}
	})
	play(t, "a new document ends the requests of the old one", func(s scene) {
		s.StepBegins()
		s.ask("1", "fetch", "POST", "https://shop.test/cut-off")
		s.ask("2", "document", "GET", "https://shop.test/next")
		time.Sleep(time.Millisecond)
		s.reply("2", 200)
		s.Record(engine.DocumentParsed{Tab: s.tab})
		s.after(reactionTime, false)
	})
}

func TestErrorsPastTheLimitAreCounted(t *testing.T) {
	log, tab := NewLog(), &fakeTab{}
	for range limits.DiagnosticRecords + 7 {
		log.Record(engine.ErrorLogged{Tab: tab, Kind: "console", Message: "again"})
	}
	log.Dialog(engine.DialogOpened{Tab: tab, Kind: "alert"}, "dismissed")
	kept, dropped := log.Errors(func(engine.Tab) bool { return true })
	if len(kept) != limits.DiagnosticRecords || dropped != 7 || log.Diagnostics().Dropped != 8 {
		t.Errorf("kept %d, dropped %d errors and %d in all", len(kept), dropped, log.Diagnostics().Dropped)
	}
}
