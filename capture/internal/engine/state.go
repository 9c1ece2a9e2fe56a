package engine

import (
	"context"
	"time"
)

// A StoredCookie is a cookie with all that the browser knows of it.
type StoredCookie struct {
	Name, Value string
	// Domain begins with a dot if the cookie also goes to subdomains.
	Domain, Path     string
	Secure, HTTPOnly bool
	// SameSite is "Strict", "Lax", "None", or "" for the browser's default.
	SameSite string
	// Expires is zero for a cookie that lasts as long as its context.
	Expires time.Time
	// Partition is the top-level site under which alone a partitioned cookie is sent, and
	// CrossSite says that it was set in a frame with another site's frame above it.
	Partition string
	CrossSite bool
}

// A CookieJar holds the cookies of a [Context]. Its methods need no answer from any page.
type CookieJar interface {
	StoredCookies(ctx context.Context) ([]StoredCookie, error)
	// SetCookies adds or replaces cookies. One that has expired deletes its namesake.
	SetCookies(ctx context.Context, cookies []StoredCookie) error
	ClearCookies(ctx context.Context) error
}

// StorageAccess lets a [Tab] reach what sites keep in the browser, which only a document of their origin can.
type StorageAccess interface {
	// Evaluate calls a JavaScript function in the tab's document, isolated from the page,
	// waits for it, and decodes its value into result unless that is nil.
	Evaluate(ctx context.Context, result any, function string, args ...any) error
	// Visit shows an empty document at each origin, without asking its server, and calls
	// there. It leaves the tab blank and with no history.
	Visit(ctx context.Context, origins []string, there func(origin string) error) error
}
