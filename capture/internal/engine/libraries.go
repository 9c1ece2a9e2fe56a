package engine

// Libraries has the names of those that a [Realm] has loaded.
type Libraries map[string]bool

// Load does [Realm.Load] for an engine. run calls a JavaScript function in the realm.
func (l Libraries) Load(name string, source func() (string, error), run func(function string) error) error {
	if l[name] {
		return nil
	}
	text, err := source()
	if err != nil {
		return err
	}
	// With these names taken, a library cannot mistake an element whose id is "module" or "define" for a loader.
	err = run("function () { (function () { let module, exports, define;\n" + text + "\n}).call(window) }")
	l[name] = err == nil
	return err
}
