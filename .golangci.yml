version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocognit, gocritic, intrange, misspell, modernize, nilerr, nolintlint, revive, testifylint, unconvert, unparam, usestdlibvars, usetesting]
  settings:
    gocognit:
      min-complexity: 30
    nolintlint:
      require-explanation: true
      require-specific: true
    errcheck:
      # Output to the terminal or to a buffer has nowhere to report to.
      exclude-functions: [fmt.Fprint, fmt.Fprintf, fmt.Fprintln]
    depguard:
      # Imports run only downward: doors, oncall, replay, seed, analyzer, memory, incident.
      rules:
        incident:
          files: ["**/incident/**"]
          deny: [{pkg: dejavu/memory}, {pkg: dejavu/analyzer}, {pkg: dejavu/seed}, {pkg: dejavu/replay}, {pkg: dejavu/cmd}]
        memory:
          files: ["**/memory/**"]
          deny: [{pkg: dejavu/analyzer}, {pkg: dejavu/seed}, {pkg: dejavu/replay}, {pkg: dejavu/cmd}]
        analyzer:
          files: ["**/analyzer/**", "!$test"]
          deny:
            - {pkg: dejavu/memory, desc: the analyzer recalls through its own interface}
            - {pkg: dejavu/seed}
            - {pkg: dejavu/replay}
            - {pkg: dejavu/cmd}
            - {pkg: go.etcd.io/bbolt}
            - {pkg: github.com/spf13/cobra}
            - {pkg: github.com/charmbracelet}
        seed:
          files: ["**/seed/**"]
          deny: [{pkg: dejavu/replay}, {pkg: dejavu/cmd}]
        replay:
          files: ["**/replay/**"]
          deny: [{pkg: dejavu/cmd}]
        oncall:
          files: ["**/cmd/internal/oncall/**"]
          deny:
            - {pkg: dejavu/cmd/internal/cli}
            - {pkg: dejavu/cmd/internal/web}
            - {pkg: dejavu/cmd/internal/mcp}
            - {pkg: dejavu/cmd/internal/view}
            - {pkg: github.com/spf13/cobra}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [dejavu]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
run:
  allow-parallel-runners: true
