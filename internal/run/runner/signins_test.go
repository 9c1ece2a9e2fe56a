package runner

import (
	"context"
	"errors"
	"sync"
	"testing"
)

func TestRunsShareASignInAndItsRenewal(t *testing.T) {
	var b Browsers
	var attempts int
	var failure *signInError
	together := func(stale *signIn) *signIn {
		var runs sync.WaitGroup
		got := make([]*signIn, 8)
		for i := range got {
			runs.Go(func() {
				got[i], _ = b.signIns.get(t.Context(), "clerk", func(in *signIn) bool { return in == stale }, func() (*signIn, error) {
					attempts++
					return &signIn{failure: failure}, nil
				})
			})
		}
		runs.Wait()
		return got[0]
	}
	want := func(when string, count int) {
		t.Helper()
		if attempts != count {
			t.Fatalf("%s there were %d attempts, want %d", when, attempts, count)
		}
	}
	if _, err := b.signIns.get(t.Context(), "clerk", nil, func() (*signIn, error) { return nil, context.Canceled }); !errors.Is(err, context.Canceled) {
		t.Fatalf("an interrupted sign-in gave %v", err)
	}
	first := together(nil)
	want("at first", 1)
	failure = &signInError{}
	failed := together(first)
	want("after a lapse", 2)
	together(failed)
	want("after a failure", 2)
	b.ForgetFailedSignIns()
	together(nil)
	want("after the failure was forgotten", 3)
}

func TestARoleStartsOnAPageOfTheSite(t *testing.T) {
	for landing, want := range map[string]string{
		"https://shop.test/home?code=once#x": "https://shop.test/home",
		"https://shop.test/user/login":       "https://shop.test/",
		"https://sso.test/done":              "https://shop.test/",
		"https://shop.test/catalog-index":    "https://shop.test/catalog-index",
	} {
		if got := (&signIn{landing: landing}).homeOn("https://shop.test/orders?page=2"); got != want {
			t.Errorf("after %s it starts at %s, want %s", landing, got, want)
		}
	}
}

func TestAttemptsSignInAnewUntilItFailsTwiceInARow(t *testing.T) {
	var all signIns
	tried, got := 0, ""
	for _, site := range "+-++--++" {
		in, err := all.getNew(t.Context(), "clerk", func() (*signIn, error) {
			if tried++; site == '-' {
				return &signIn{failure: &signInError{}}, nil
			}
			return &signIn{}, nil
		})
		if err == nil && in.failure == nil {
			got += "+"
		} else {
			got += "-"
		}
	}
	if got != "+-++----" || tried != 6 {
		t.Errorf("got %s in %d sign-ins", got, tried)
	}
}
