GO ?= go

# What bench and conformance compare with: a CRuby 4.0, and checkouts of
# smarr/are-we-fast-yet, ruby/spec and ruby/mspec.
RUBY ?= ruby
GARV ?= bin/garv
BENCH ?= spec/bench
RUBYSPEC ?=
MSPEC ?=
SPECS ?= language core

MEASURE = $(GO) run ./spec/measure -ruby '$(RUBY)' -garv '$(GARV)'

.PHONY: all test lint bench conformance clean

all:
	CGO_ENABLED=0 $(GO) build -o bin/ ./cmd/...

test:
	$(GO) test ./...

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet ./...
	$(GO) tool staticcheck ./...

bench: all
	$(MEASURE) bench $(BENCH)
	$(MEASURE) compile
	$(MEASURE) startup

conformance: all
	@test -n '$(RUBYSPEC)' -a -n '$(MSPEC)' || { echo 'name the checkouts: make conformance RUBYSPEC=DIR MSPEC=DIR'; exit 2; }
	$(MEASURE) listings
	$(MEASURE) -mspec '$(MSPEC)' rubyspec $(addprefix $(RUBYSPEC)/,$(SPECS))

clean:
	rm -rf bin
