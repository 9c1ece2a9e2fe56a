# Installs the npm packages that tests and linters use. Each folder of scripts/npm is one set, and goes
# into the folder of the same name in .cache. Its lock file pins the indirect dependencies too, so that
# somebody else's release cannot break an install or change a test.
# Include this file below the definitions of `stamp` and APPS_STAMP and below the default target, and above any rule that needs a set.

npm_stamp = $(call stamp,$(1),$(shell cksum scripts/npm/$(1)/package*.json))
AGENTS_STAMP     := $(call npm_stamp,agents)
CLIENTS_STAMP    := $(call npm_stamp,clients)
COMPONENTS_STAMP := $(call npm_stamp,components)
DEVTOOLS_STAMP   := $(call npm_stamp,devtools)
DRAWN_STAMP      := $(call npm_stamp,drawn)
FONTS_STAMP      := $(call npm_stamp,fonts)
PEERS_STAMP      := $(call npm_stamp,peers)
TSC_STAMP        := $(call npm_stamp,tsc)

# npm runs on the Node.js of APPS where that is installed, since some sets need a newer one than Debian's.
NPM := PATH="$(CURDIR)/.cache/apps/bin:$$PATH" npm --ignore-scripts --no-audit --no-fund

define install_npm_set
rm -rf $(@D) && mkdir -p .cache
cp -R scripts/npm/$(notdir $(@D)) $(@D)
$(NPM) ci --prefix $(@D)
endef

$(AGENTS_STAMP) $(CLIENTS_STAMP) $(DEVTOOLS_STAMP) $(PEERS_STAMP): | $(APPS_STAMP)

$(AGENTS_STAMP) $(COMPONENTS_STAMP) $(DEVTOOLS_STAMP) $(DRAWN_STAMP) $(FONTS_STAMP) $(PEERS_STAMP) $(TSC_STAMP):
	$(install_npm_set)
	touch $@

# Claude Code's install script only puts this platform's program in its place.
$(CLIENTS_STAMP):
	$(install_npm_set)
	.cache/apps/bin/node $(@D)/node_modules/@anthropic-ai/claude-code/install.cjs
	touch $@

# Run this after a change to a package.json. The locks name no registry, so that they work with any mirror.
.PHONY: npm-locks
npm-locks:
	for set in scripts/npm/*; do \
		$(NPM) install --package-lock-only --omit-lockfile-registry-resolved --prefix $$set || exit; \
	done
