version: "2"

run:
  build-tags: [apps, bench, components, sigstore]
  relative-path-mode: gomod
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt]

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [copyloopvar, depguard, durationcheck, errorlint, nolintlint, revive, unconvert, usestdlibvars]
  settings:
    errcheck:
      # What is printed has nowhere else to go, and these hold no unwritten data.
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      # One rule for each layer, from the bottom up. internal/app and cmd may import all of them.
      rules:
        leaf:
          list-mode: lax
          files: ["${base-path}/internal/leaf/**", "!$test"]
          allow: [browserproof/internal/leaf]
          deny: &upward
            - {pkg: browserproof, desc: "imports point one way; see docs/architecture.md"}
        schema:
          list-mode: lax
          files: ["${base-path}/schema/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema]
          deny: *upward
        assert:
          list-mode: lax
          files: ["${base-path}/assert/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/assert]
          deny: *upward
        show:
          list-mode: lax
          files: ["${base-path}/internal/show/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/internal/show]
          deny: *upward
        capture:
          list-mode: lax
          files: ["${base-path}/capture/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/assert, browserproof/capture]
          deny: *upward
        proof:
          list-mode: lax
          files: ["${base-path}/proof/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/assert, browserproof/proof]
          deny: *upward
        htmlreport:
          list-mode: lax
          files: ["${base-path}/htmlreport/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/assert, browserproof/internal/show, browserproof/htmlreport]
          deny: *upward
        run:
          list-mode: lax
          files: ["${base-path}/internal/run/**", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/assert, browserproof/capture, browserproof/proof, browserproof/htmlreport, browserproof/internal/run]
          deny: *upward
        root:
          list-mode: lax
          files: ["${base-path}/*.go", "!$test"]
          allow: [browserproof/internal/leaf, browserproof/schema, browserproof/assert, browserproof/capture, browserproof/proof, browserproof/htmlreport, browserproof/internal/show, browserproof/internal/run]
          deny: *upward
        playwright:
          list-mode: lax
          files: [$all, "!${base-path}/capture/internal/act/**", "!${base-path}/internal/run/setup/driver.go", "!$test"]
          deny:
            - {pkg: "github.com/mxschmitt/playwright-go", desc: "only capture/internal/act drives Playwright; setup uses its installer"}
        chromium:
          list-mode: lax
          files: [$all, "!${base-path}/capture/internal/engine/**", "!${base-path}/capture/browser.go", "!$test"]
          deny:
            - {pkg: "browserproof/capture/internal/engine/cdp", desc: "use the interfaces in capture/internal/engine"}
            - {pkg: "browserproof/capture/internal/engine/bidi", desc: "use the interfaces in capture/internal/engine"}
        sigstore:
          list-mode: lax
          files: [$all, "!${base-path}/proof/**", "!$test"]
          deny:
            - {pkg: "github.com/sigstore/", desc: "it stays inside proof"}
        jsonschema:
          list-mode: lax
          files: [$all, "!${base-path}/schema/**", "!$test"]
          deny:
            - {pkg: "github.com/santhosh-tekuri/jsonschema", desc: "it stays inside schema"}
