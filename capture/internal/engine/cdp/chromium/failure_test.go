package chromium

import (
	"fmt"
	"strings"
	"testing"

	"browserproof/capture/internal/engine"
)

func TestStartFailureNamesTheCause(t *testing.T) {
	const (
		before = "[7:9:0102/030405.1:ERROR:dbus/bus.cc:408] Failed to connect to the bus\n[7:7:0102/030405.2:WARNING:sandbox/policy/linux/sandbox_linux.cc:405] InitializeSandbox() called with multiple threads\n"
		after  = "[0102/030405.4:ERROR:third_party/crashpad/crashpad/util/file/file_io_posix.cc:145] open /sys/devices: No such file or directory (2)\n[8:8:0100/000000.5:ERROR:content/zygote/zygote_linux.cc:662] write: Broken pipe (32)\n"
	)
	for _, c := range [][2]string{
		{"[7:7:0102/030405.3:FATAL:chrome/browser/process_singleton_posix.cc:315] Socket path too long: /sandbox/SingletonSocket.\n" + strings.Repeat("#0 0x55 frame\n", 9000), "ended with: Socket path too long: /sandbox/SingletonSocket.\nrun"},
		{"[7:7:0102/030405.3:ERROR:chrome/app/chrome_main_delegate.cc:510] Failed to create a ProcessSingleton\n", "ended with: Failed to create a ProcessSingleton\nrun"},
		{"\nchromium-browser requires the chromium snap.\nPlease install it with:\n\nsnap install chromium\n", "requires the chromium snap. Please install it with: snap install chromium\n"},
		{"/sandbox/chrome: error while loading shared libraries: libnss3.so: cannot open\n", "libnss3.so: cannot open\nrun: browserproof setup --with-deps"},
		{"[7:7:0102/030405.3:FATAL:zygote_host_impl_linux.cc(128)] No usable sandbox! Update your kernel\n", "--no-sandbox"},
		{"[7:7:0102/030405.3:FATAL:sandbox/linux/services/credentials.cc:131] Check failed: . : Permission denied (13)\n", "--no-sandbox"},
		{"[7:7:0102/030405.3:ERROR:ui/ozone/platform/x11/ozone_platform_x11.cc:249] Missing X server or $DISPLAY\n", "there is no display"},
		{"", "without saying why"},
	} {
		var log startLog
		for _, part := range []string{before, c[0], after} {
			fmt.Fprint(&log, part)
		}
		if got := startFailure(Options{Headed: true}, log.String(), engine.ErrClosed).Error(); !strings.Contains(got, c[1]) {
			t.Errorf("got %q, want %q in it", got, c[1])
		}
	}
}
