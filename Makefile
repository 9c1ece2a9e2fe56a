# Every target installs what it needs. docs/development.md says what, and where.

GOLANGCI_LINT := 2.12.2
TODOMVC       := 0.1.1
TODOMVC_SHA256 := fd6f05a878cddee9b987ee449d8defa447d087d6b6ffc1d816bbb2cd64a6705f
# Programs from conda-forge, for the tests with the build tag "apps".
APPS          := gitea=1.25.5 cosign=3.0.4 nodejs=24.16.0 actionlint=1.7.12 shellcheck=0.11.0
# Sigstore's servers, for the tests with the build tag "sigstore".
FULCIO        := github.com/sigstore/fulcio@v1.8.8
REKOR         := github.com/sigstore/rekor-tiles/v2/cmd/rekor-server/posix@v2.3.0
REKOR_V1      := github.com/sigstore/rekor/cmd/rekor-server@v1.5.3
TRILLIAN      := e2e/testdata/trillian
CT_LOG        := github.com/transparency-dev/tesseract/cmd/tesseract/posix@v0.1.1
TIMESTAMPS    := github.com/sigstore/timestamp-authority/v2/cmd/timestamp-server@v2.1.3
TEST_PACKAGES := chromium chromium-headless-shell firefox-esr xvfb xdotool python3-doc poppler-utils git man-db

# The packages are built without cgo. So is all else, to test what is shipped and to compile it only once.
export CGO_ENABLED := 0

# Browser tests fill every core, so packages take turns. Within a package the tests
# mostly wait, so a core has room for two. Go's test cache cannot see a change in the
# browser or in the binary that e2e builds. Vetting is left to the target lint.
PARALLEL := $(shell echo $$((2 * $$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN))))
GO_TEST := go test -trimpath -vet=off -count=1 -p 1 -parallel $(PARALLEL) -timeout 30m
CONDA   := micromamba create --quiet --yes --override-channels --channel conda-forge

# A stamp names what was installed, so that a new pin installs again.
stamp = .cache/$(1)/.installed-$(firstword $(shell echo $(2) | cksum))
TODOMVC_STAMP := $(call stamp,todomvc,$(TODOMVC_SHA256))
APPS_STAMP    := $(call stamp,apps,$(APPS))
SERVERS_STAMP := $(call stamp,sigstore,$(FULCIO) $(REKOR) $(REKOR_V1) $(CT_LOG) $(TIMESTAMPS))
LINTER_STAMP  := $(call stamp,linter,$(GOLANGCI_LINT))

.PHONY: build demo bench test test-quick test-slow test-wide test-scores test-record test-apps test-clients test-components test-intact test-drawn train-glyphs test-race fuzz test-sigstore sigstore-servers test-setup ci-setup ci-downloads lint lint-go lint-js cross-compile

build:
	go build -trimpath -o bin/ ./cmd/browserproof

include scripts/npm.mk

demo: build
	bin/browserproof setup --with-deps
	bin/browserproof run examples/shop/checkout.json --strict
	bin/browserproof verify browserproof-artifacts

# `make test` and `make test-apps` leave these to `make test-slow`, so that CI stays under 30 minutes.
SLOW_TESTS := RealPagesOfPythonsManual ChallengeOfAFormSparesSignInSetupAndTeardown AppScoresAgreeWithGitea AppRealAgents \
	AppRealPagesOfGitea AppChangesToRealPagesAreCaught AppFindingsAreThoseOfAxeForPlaywright AppPlaywrightOnGitea AppPlaywrightShardsMerge \
	AppTheGiteaProjectPassesTwiceAndLeavesNothing ChallengeSuggestsWhatCatchesTheRealDefects
SLOW = '^Test($(subst $(space),|,$(strip $(SLOW_TESTS))))$$'

test: test-setup
	$(GO_TEST) -skip $(SLOW) ./...

# These packages start a browser. Of their tests, test-quick runs those that
# QUICK_TESTS names: the ones that start none, and one whole proof. In proof, only TestVerifierPage starts one.
BROWSER_PACKAGES := e2e htmlreport internal/app/suite internal/run/setup
QUICK_TESTS := TheStandardProofPasses Case.* .*InLittleMemory ASuiteIsRefusedWhole CIHearsOfABadSpec \
	AHooksBlocksAreCounted ToolsAreFewAndSmall FindBrowser DebianPackages RivalInstalls.* Install[RS].* DriverStarts.* Another.*Refused
space := $() $()
test-quick: build
	bin/browserproof setup --with-deps
	go test -trimpath -vet=off -skip '^TestVerifierPage' $$(go list ./... | grep -vxF -e browserproof $(BROWSER_PACKAGES:%=-e browserproof/%))
	go test -trimpath -vet=off -count=1 -run '^Test($(subst $(space),|,$(strip $(QUICK_TESTS))))$$' ./e2e ./internal/run/setup

# What `make test` only samples: every verdict case and example in full Chromium, 200 signals, and live tabs in a real window.
test-wide: test-setup
	$(GO_TEST) ./e2e -run '^Test(Verdicts|Examples|SignalsAtRandomMoments|TabsThatTheBrowserHasPutAside|ChallengeCases)$$' -wide

# The names of these tests start with TestApp. Only the packages that have any are linked.
APP_PACKAGES = $(sort $(dir $(shell grep -rl '^func TestApp' --include='*_test.go' --exclude-dir=.cache .)))
APP_STAMPS := $(APPS_STAMP) $(AGENTS_STAMP) $(DEVTOOLS_STAMP) $(PEERS_STAMP) $(TSC_STAMP)
APP_TEST    = PATH="$(CURDIR)/.cache/agents/node_modules/.bin:$(CURDIR)/.cache/devtools/node_modules/.bin:$(CURDIR)/.cache/apps/bin:$$PATH" $(GO_TEST) -tags apps
test-apps: test-setup $(APP_STAMPS)
	scripts/apt-install.sh tinyproxy-bin
	$(APP_TEST) -run '^TestApp' -skip $(SLOW) $(APP_PACKAGES)
	$(MAKE) --assume-old=test-setup test-clients

test-slow: test-setup $(APP_STAMPS)
	$(APP_TEST) -run $(SLOW) ./e2e

# What `make test-slow` only samples: three scripted agents on all ten tasks of examples/gitea-tasks.
test-scores: test-setup $(APPS_STAMP) $(AGENTS_STAMP)
	PATH="$(CURDIR)/.cache/apps/bin:$$PATH" $(GO_TEST) -v -tags apps ./e2e -run '^TestAppScores' -wide

# What `make test` leaves out of record: the rarer gestures, and a whole flow on Gitea.
test-record: test-setup $(APPS_STAMP)
	PATH="$(CURDIR)/.cache/apps/bin:$$PATH" $(GO_TEST) -tags apps ./e2e -run '^Test(RecordOnGitea|ARecordingIsNeverLost)$$' -wide

# Claude Code and Codex default to public hosts, so they get no network but loopback.
test-clients: test-setup $(CLIENTS_STAMP)
	scripts/apt-install.sh iproute2 git
	$(GO_TEST) -tags apps -exec "'$(CURDIR)/scripts/loopback-only.sh'" -run '^TestClient' ./e2e

# CLAIMS is a pattern that picks pages, or PAGE/CLAIM. Without -v, a run that passes would not print its totals.
CLAIMS := .
test-components: build $(COMPONENTS_STAMP)
	bin/browserproof setup --with-deps
	$(GO_TEST) -v -tags components -run '^TestComponents$$/$(CLAIMS)' ./e2e

# SCENES is a pattern that picks scenes by their numbers.
SCENES := .
test-drawn: build $(DRAWN_STAMP)
	bin/browserproof setup --with-deps --ocr
	$(GO_TEST) -v -tags components -run '^TestReadingRealLibraries$$/$(SCENES)' ./capture/internal/drawn

# This writes capture/internal/ocr/glyphs/weights.bin.
train-glyphs: build $(FONTS_STAMP)
	bin/browserproof setup --with-deps
	$(GO_TEST) -timeout 2h -v -tags train -run '^TestTrainGlyphs$$' ./capture/internal/ocr

# Measures the assertion intact on real pages. VIEWS is a pattern that picks some, as in VIEWS='python.*phone'.
VIEWS := .
test-intact: test-setup $(APPS_STAMP) $(COMPONENTS_STAMP)
	PATH="$(CURDIR)/.cache/apps/bin:$$PATH" $(GO_TEST) -timeout 1h -v -tags components -run '^TestIntact$$' -artifacts -outputdir "$(CURDIR)/.cache" ./e2e -pages '$(VIEWS)'

# GOFLAGS also reaches the binary that e2e builds. RACE is a pattern that picks tests.
RACE := .
test-race: test-setup
	CGO_ENABLED=1 GOFLAGS=-race GORACE="halt_on_error=1 atexit_sleep_ms=0" $(GO_TEST) -parallel 2 -timeout 2h -run '$(RACE)' -skip LittleMemory ./...

# What fails is saved in the package's testdata/fuzz, where it is a test from then on.
FUZZTIME := 1m
fuzz:
	grep -ro '^func Fuzz[A-Za-z]*' --include='*_test.go' --exclude-dir=.cache . | while IFS=': ' read -r file _ name; do \
		go test -trimpath -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 1s "$$(dirname "$$file")" || exit; \
	done

# The names of these tests start with TestSigstore. They run with no network but
# loopback, since Sigstore's programs default to public hosts and open ports.
test-sigstore: test-setup sigstore-servers $(APPS_STAMP)
	scripts/apt-install.sh iproute2
	go test -trimpath -tags sigstore -c -o .cache/sigstore/e2e.test ./e2e
	cd e2e && PATH="$(CURDIR)/.cache/sigstore/bin:$(CURDIR)/.cache/apps/bin:$$PATH:/usr/sbin" \
		unshare --map-root-user --net sh -c 'ip link set lo up && ../.cache/sigstore/e2e.test -test.v -test.timeout 10m -test.run ^TestSigstore'

# BENCH is a pattern that picks benchmarks. Each takes its own turns and medians, so one pass is enough.
BENCH := .
bench: test-setup $(APPS_STAMP) $(PEERS_STAMP)
	PATH="$$PATH:$(CURDIR)/.cache/apps/bin" go test -trimpath -tags apps,bench -timeout 2h -run '^$$' -bench '$(BENCH)' -benchtime 1x ./e2e

sigstore-servers: $(SERVERS_STAMP)
	GOBIN="$(CURDIR)/.cache/sigstore/bin" go -C $(TRILLIAN) install -trimpath -ldflags=-s .

test-setup: build $(TODOMVC_STAMP)
	scripts/apt-install.sh $(TEST_PACKAGES)
	bin/browserproof setup --with-deps --headed --ocr

# This installs all that .ci/run needs, so that its jobs never install at the same time.
ci-setup: test-setup ci-downloads

ci-downloads: $(APP_STAMPS) $(CLIENTS_STAMP) $(LINTER_STAMP)

lint: lint-go lint-js cross-compile

lint-go: $(LINTER_STAMP)
	go vet -trimpath -tags apps,bench,components,sigstore,train ./...
	GOFLAGS=-trimpath .cache/linter/bin/golangci-lint run ./...

lint-js: $(TSC_STAMP)
	for config in observer pages node; do \
		.cache/tsc/node_modules/.bin/tsc --project scripts/tsconfig/$$config.json || exit; \
	done

cross-compile:
	GOOS=darwin GOARCH=arm64 go build -trimpath ./...
	GOOS=windows GOARCH=amd64 go build -trimpath ./...

$(TODOMVC_STAMP):
	rm -rf $(@D) && mkdir -p $(@D)
	cd $(@D) && npm pack --loglevel=error todomvc@$(TODOMVC)
	cd $(@D) && echo "$(TODOMVC_SHA256)  todomvc-$(TODOMVC).tgz" | $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) -c -
	cd $(@D) && tar -xzf todomvc-$(TODOMVC).tgz --strip-components=1 \
		package/examples/vanillajs package/examples/react package/examples/vue
	touch $@

$(APPS_STAMP):
	rm -rf $(@D)
	$(CONDA) --prefix "$(CURDIR)/$(@D)" $(APPS)
	touch $@

# Two of the servers install under the name "posix".
$(SERVERS_STAMP): export GOBIN := $(CURDIR)/.cache/sigstore/bin
$(SERVERS_STAMP):
	rm -rf $(@D)
	go install -trimpath -ldflags=-s $(TIMESTAMPS)
	go install -trimpath -ldflags=-s $(FULCIO)
	go install -trimpath -ldflags=-s $(REKOR_V1) && mv "$$GOBIN/rekor-server" "$$GOBIN/rekor-v1-server"
	go install -trimpath -ldflags=-s $(REKOR) && mv "$$GOBIN/posix" "$$GOBIN/rekor-server"
	go install -trimpath -ldflags=-s $(CT_LOG) && mv "$$GOBIN/posix" "$$GOBIN/ct-server"
	touch $@

# Building the linter takes minutes, so conda-forge's build is preferred.
$(LINTER_STAMP):
	rm -rf $(@D)
ifneq ($(shell command -v micromamba),)
	$(CONDA) --prefix "$(CURDIR)/$(@D)" golangci-lint=$(GOLANGCI_LINT)
else
	GOBIN="$(CURDIR)/$(@D)/bin" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(GOLANGCI_LINT)
endif
	touch $@

include scripts/api.mk
include scripts/dist.mk
include scripts/firefox.mk
