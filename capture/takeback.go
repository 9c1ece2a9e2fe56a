package capture

import (
	"context"
	_ "embed" // for the script that takes back stored values
	"maps"
	"slices"
	"time"

	"browserproof/capture/internal/engine"
	"browserproof/internal/leaf/limits"
	"browserproof/schema"
)

//go:embed takeback.js
var takeBackScript string

// A place is where an agent planted something.
type place struct {
	area, origin, key string
	all               bool
}

// A takeBack is the TakeBack of takeback.js.
type takeBack struct {
	Start   [][2]string `json:"start"`
	Set     []string    `json:"set"`
	Removed []string    `json:"removed"`
	Emptied bool        `json:"emptied"`
	Whole   bool        `json:"whole"`
}

// TakeBack follows [Session.EndLoan]. It removes what the agent put where a fresh tab or a request would find
// it: cookies, stored values, service workers and their caches. HttpOnly cookies, with which
// an agent signs in, stay unless allCookies is set.
func (s *Session) TakeBack(ctx context.Context, allCookies bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, engine.ErrUnresponsive)
	defer cancel()
	s.mu.Lock()
	planted, powers := slices.Collect(maps.Values(s.loan.planted)), maps.Clone(s.loan.powers)
	deceived := slices.Clone(s.loan.deceived)
	s.mu.Unlock()
	// A site stores what it is told, so after a faked answer nothing that it stored at that origin can be trusted.
	deceived = append(deceived, s.log.OriginsWithFakes(originOf)...)
	var origins []string
	if powers[schema.PowerWorkers] || len(deceived) > 0 {
		origins = s.originsOf(s.role)
	}
	for _, p := range planted {
		if p.Area != engine.AreaCookie && originOf(p.Origin) != "" {
			s.noteUntraced(schema.PowerStorage)
			origins = append(origins, originOf(p.Origin))
		}
	}
	origins = slices.Compact(slices.Sorted(slices.Values(origins)))
	takeBackIn := func(ctx context.Context, t *Tab, area, origin string) error {
		order := s.loan.takeBackAt(planted, area, origin, slices.Contains(deceived, origin))
		var changed bool
		err := t.engine.Evaluate(ctx, &changed, takeBackScript, area, order, powers[schema.PowerWorkers] || len(deceived) > 0)
		if changed && order.Whole {
			s.noteUntraced(schema.PowerFakedAnswers)
		}
		return err
	}
	if err := s.takeBackCookies(ctx, planted, allCookies); err != nil || len(origins) == 0 {
		return err
	}
	// Session storage is the tab's own, and a fresh tab gets a copy of it.
	if t := s.Tab(); slices.Contains(origins, originOf(t.URL())) {
		if err := takeBackIn(ctx, t, engine.AreaSession, originOf(t.URL())); err != nil {
			return t.diagnose(err)
		}
	}
	t, err := s.openHidden(ctx)
	if err != nil {
		return err
	}
	defer t.Close()
	return t.visit(ctx, origins[:min(len(origins), 2*limits.SessionOrigins)], func(ctx context.Context, origin string) error {
		return takeBackIn(ctx, t, engine.AreaLocal, origin)
	})
}

// noteUntraced records that the site may have drawn its pages from something that the agent planted.
func (s *Session) noteUntraced(power schema.Power) {
	s.noteAgent(engine.PowerUsed{Power: power, Untraced: true})
}

func (l *loan) takeBackAt(planted []engine.Planted, area, origin string, whole bool) takeBack {
	order := takeBack{Start: l.start.origins[origin].Local, Whole: whole}
	if area == engine.AreaSession {
		order.Start = l.start.origins[origin].Session
	}
	for _, p := range planted {
		switch {
		case p.Area != area || originOf(p.Origin) != origin:
		case p.All:
			order.Emptied = true
		case p.Value == nil:
			order.Removed = append(order.Removed, p.Key)
		default:
			order.Set = append(order.Set, p.Key)
		}
	}
	return order
}

// takeBackCookies puts back the cookies that are still as the agent left them. What the site has set since stays.
func (s *Session) takeBackCookies(ctx context.Context, planted []engine.Planted, all bool) error {
	now, err := s.context.StoredCookies(ctx)
	var expire, restore []StoredCookie
	for _, p := range planted {
		if p.Area != engine.AreaCookie || p.HTTPOnly && !all {
			continue
		}
		isPlanted := func(c StoredCookie) bool { return c.Name == p.Key && p.Value != nil && c.Value == *p.Value }
		if slices.ContainsFunc(s.loan.start.cookies, isPlanted) {
			continue // it set what was there already, as Playwright does after a request of its own
		}
		s.noteUntraced(schema.PowerCookies)
		for _, c := range now {
			if c.Expires = time.Unix(1, 0); isPlanted(c) {
				expire = append(expire, c)
			}
		}
		for _, c := range s.loan.start.cookies {
			replaced := slices.ContainsFunc(now, func(other StoredCookie) bool { return other.Name == c.Name && !isPlanted(other) })
			if (p.All || c.Name == p.Key) && !replaced {
				restore = append(restore, c)
			}
		}
	}
	if err == nil {
		err = s.context.SetCookies(ctx, expire)
	}
	if err == nil {
		err = s.context.SetCookies(ctx, restore)
	}
	return err
}
