package runner

import (
	"context"
	"slices"
	"time"

	"browserproof/capture"
)

// A cookieJar is one role's cookies in the browser. It keeps the latest
// that it saw, so that a teardown can still be sent once the browser is lost.
type cookieJar struct {
	session *capture.Session
	latest  []capture.StoredCookie
	// orphaned is true once the browser no longer answers for it.
	orphaned bool
}

// jar returns the cookies of the role that acts now.
func (r *run) jar() *cookieJar {
	if r.jars[r.roles.current] == nil {
		r.jars[r.roles.current] = &cookieJar{session: r.session}
	}
	return r.jars[r.roles.current]
}

func (j *cookieJar) StoredCookies(ctx context.Context) ([]capture.StoredCookie, error) {
	if j.orphaned {
		return j.latest, nil
	}
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	cookies, err := j.session.StoredCookies(ctx)
	if err == nil {
		j.latest = cookies
	}
	return cookies, err
}

func (j *cookieJar) SetCookies(ctx context.Context, cookies []capture.StoredCookie) error {
	for _, c := range cookies {
		j.latest = append(slices.DeleteFunc(j.latest, func(old capture.StoredCookie) bool {
			return old.Name == c.Name && old.Domain == c.Domain && old.Path == c.Path
		}), c)
	}
	if j.orphaned {
		return nil
	}
	return j.session.SetCookies(ctx, cookies)
}
