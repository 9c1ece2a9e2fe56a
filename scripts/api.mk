# Checks that the public Go packages keep every name that they had at API_BASE.
# Include this file below the definition of `stamp` and below the default target.

API_BASE      := ef9d25979d4e7079dafce8d42999b052709eea1b
API_PACKAGES  := schema assert capture proof htmlreport
APIDIFF       := golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
APIDIFF_STAMP := $(call stamp,apidiff,$(APIDIFF))

.PHONY: api-check

lint: api-check

api-check: $(APIDIFF_STAMP)
	scripts/api-check.sh .cache/apidiff/bin/apidiff $(API_BASE) $(API_PACKAGES)

$(APIDIFF_STAMP):
	rm -rf $(@D)
	GOBIN="$(CURDIR)/$(@D)/bin" go install -trimpath $(APIDIFF)
	touch $@
