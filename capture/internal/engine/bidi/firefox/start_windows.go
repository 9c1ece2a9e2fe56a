package firefox

import (
	"os/exec"
	"strconv"
	"sync"
)

// start runs the browser. Here the program is only a launcher, which has to stay so that its children can be found.
func start(browser *exec.Cmd) (kill func(), err error) {
	browser.Args = append(browser.Args, "--wait-for-browser")
	if err := browser.Start(); err != nil {
		return nil, err
	}
	return sync.OnceFunc(func() {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(browser.Process.Pid)).Run()
		_, _ = browser.Process.Kill(), browser.Wait()
	}), nil
}
