# Everything here needs only Go and make, except lint, which needs golangci-lint.

# The nearest tag, else the commit, else (outside git) "devel".
VERSION ?= $(shell git describe --tags --match 'v[0-9]*' --always --dirty 2>/dev/null || echo devel)
FUZZTIME ?= 1m
FUZZ_IN ?= ./...
GOLANGCI_LINT ?= golangci-lint

export CGO_ENABLED = 0
BUILDFLAGS = -trimpath -buildvcs=false -ldflags '-s -w -X dejavu/cmd/internal/cli.release=$(VERSION)'

.PHONY: build replay install test lint bench soak fuzz docs dist clean

build:
	go build $(BUILDFLAGS) -o bin/ ./cmd/dejavu

replay: build
	@bin/dejavu replay 0,5,20

# Into $GOBIN, or else $GOPATH/bin.
install:
	go install $(BUILDFLAGS) ./cmd/dejavu

test:
	go test ./...

lint:
	$(GOLANGCI_LINT) run

# One package at a time, so that no benchmark competes with another.
bench:
	go test -p 1 -run '^$$' -bench . -benchmem -timeout 1h ./...

# The tests, with their long forms.
soak:
	DEJAVU_SOAK=1 go test -timeout 2h ./...

# Every fuzz target of the packages FUZZ_IN, in turn, for FUZZTIME each.
fuzz:
	@set -e; for package in $$(go list $(FUZZ_IN)); do \
		targets=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$targets" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 2s $$package; \
		done; \
	done

docs:
	go run ./cmd/internal/release reference docs/commands.md

dist:
	rm -rf dist
	go run ./cmd/internal/release dist dist '$(VERSION)' $(BUILDFLAGS)

clean:
	rm -rf bin dist
