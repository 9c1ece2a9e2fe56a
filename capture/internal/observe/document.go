package observe

import (
	"context"
	"slices"
	"strings"

	"browserproof/capture/internal/engine"
	"browserproof/capture/internal/page"
)

func (l *Look) observeURL(_ context.Context, q *query) error {
	q.o.Text = &l.root.URL
	return nil
}

func (l *Look) observeTitle(_ context.Context, q *query) error {
	q.o.Text = &l.root.Title
	return nil
}

func (l *Look) observeStatus(_ context.Context, q *query) error {
	if (strings.HasPrefix(l.root.URL, "http") || engine.IsBlank(l.root.URL)) && l.root.Status != 0 {
		q.o.Number = &l.root.Status
	}
	return nil
}

func (l *Look) observeCookie(ctx context.Context, q *query) error {
	cookies, err := l.tab.Engine.Cookies(ctx, l.root.URL)
	var names []string
	for _, cookie := range slices.Backward(cookies) {
		if names = append(names, cookie.Name); cookie.Name == q.Key {
			q.o.Text = &cookie.Value
			l.tab.Secrets.AddLikely(cookie.Value)
		}
	}
	q.nearest = func(context.Context) string { return page.NearestLine(names, q.Key) }
	return err
}

func (l *Look) observeStorage(ctx context.Context, q *query) error {
	err := l.root.Observer.Call(ctx, &q.o.Text, "storage", q.Area, q.Key)
	if q.o.Text != nil {
		l.tab.Secrets.AddStored(q.Key, *q.o.Text)
	}
	return err
}
