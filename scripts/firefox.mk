# What `make test` only samples in Firefox. With -firefox, the tests give --browser firefox to each run.
# The tests that are not listed need Chromium, as docs/firefox.md says, or start no browser.
FIREFOX_TESTS := Firefox.* Verdicts EveryAssertion.* FailuresNameTheNearest EveryStep NewTabs FailedStepsSayWhy TodoMVC \
	Baselines Accessibility FullPagePicture EachStepOfTheReplay.* EmulationStorageState.* UnreachableAddress.* DiagnosticsAndTheirCaps \
	SecretsStayOut AFillThatNever.* ABadMaskLeavesNoPicture PicturesHideSecrets SessionsSignInOnce.* ALapsedSession.* AnExpiredCookie.* \
	ASpecUsesItsOwnData.* Teardown.* AFailedTeardown.* TheSignInPageIsNoAnswer AccessReachesOnlyTheSite AccessFailuresAreNamed \
	ASuiteGives.* APassAfterAFailureIsFlaky KillingTheBrowser.* FaultsEndWithTheirCause ALongRelativeTemporaryFolder \
	AHookBlocksUntilTheSpecHolds OurReportsAre.* TheVerifierIsAccessible.* AppTheGiteaProject.*

# Each test has a Firefox of its own, which takes a core to start, so only one runs for each core.
.PHONY: test-firefox
test-firefox: test-setup $(APPS_STAMP)
	scripts/apt-install.sh iproute2
	$(APP_TEST) -parallel $$(($(PARALLEL) / 2)) -timeout 2h ./e2e -run '^Test($(subst $(space),|,$(strip $(FIREFOX_TESTS))))$$' -firefox
	$(GO_TEST) -tags apps -exec "'$(CURDIR)/scripts/loopback-only.sh'" ./e2e -run '^TestClientFirefox' -firefox
