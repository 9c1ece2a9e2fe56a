# Builds the release packages into dist/. docs/development.md lists them.

PLATFORMS := linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64
# The npm package holds the binaries of these; by default, only this machine's.
NPM_PLATFORMS :=
# By default, the version is the one in the source.
VERSION :=

.PHONY: dist

dist:
	rm -rf dist
	SOURCE_DATE_EPOCH=$${SOURCE_DATE_EPOCH:-$$(git log -1 --format=%ct 2>/dev/null)} go run -trimpath ./scripts/dist \
		-version '$(VERSION)' -platforms '$(PLATFORMS)' $(if $(NPM_PLATFORMS),-npm-platforms '$(NPM_PLATFORMS)')
