GO ?= go

# What bench and conformance compare with: a CRuby 4.0, and checkouts of
# smarr/are-we-fast-yet, ruby/spec and ruby/mspec.
RUBY ?= ruby
GARV ?= bin/garv
BENCH ?= spec/bench/core
RUBYSPEC ?=
MSPEC ?=
SPECS ?= language core
# For suites: checkouts of libraries, such as ruby/csv.
SUITES ?=

# These let garv see which signals its parent has ignored: see internal/core/system/process/inherited.
TAGS = -tags linkname
LINK = -checklinkname=0
# By itself, Go would use this for garv alone, and so compile each package twice.
PROFILE = cmd/garv/default.pgo

MEASURE = $(GO) run ./spec/measure -ruby '$(RUBY)' -garv '$(GARV)'

.PHONY: all profile dist site test test-browser test-arm64 lint lint-js lint-ruby bench-explorer bench bench-warm conformance suites clean

all:
	CGO_ENABLED=0 $(GO) build $(TAGS) -ldflags=$(LINK) -pgo=$(PROFILE) -o bin/ ./cmd/...

# Records the profile that guides Go's compiler. RUBYLIB must name the gems that the benchmarks use.
profile:
	work=$$(mktemp -d) && trap 'rm -r "$$work"' EXIT && $(GO) build -trimpath -pgo=off -o $$work/garv ./cmd/garv && \
	for program in spec/bench/core/*.rb spec/bench/gems/*.rb spec/bench/losses/*.rb spec/bench/programs/*.rb spec/bench/rails/*.rb; do \
		GOMAXPROCS=1 $$work/garv -I spec/measure --cpu-profile=$$work/$${program##*/}.pprof $$program >/dev/null || exit; \
	done && $(GO) tool pprof -proto -output $(PROFILE) $$work/*.pprof

PLATFORMS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64

dist: site
	rm -rf dist
	for platform in $(PLATFORMS); do \
		name=garv-$${platform%/*}-$${platform#*/}; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} $(GO) build -trimpath $(TAGS) -ldflags='-s $(LINK)' -pgo=$(PROFILE) -o dist/$$name/ ./cmd/... && \
		cp -R README.md LICENSE docs dist/$$name && tar -C dist -czf dist/$$name.tar.gz $$name && rm -r dist/$$name || exit; \
	done
	tar -czf dist/garv-playground.tar.gz site

site:
	$(GO) run ./internal/tools/explorer/playground -o site

test:
	$(GO) test $(TAGS) -ldflags=$(LINK) -pgo=$(PROFILE) ./...

# This needs qemu-user. PROGRAMS=20000 is the full run.
PROGRAMS ?= 100
test-arm64: export GOARCH = arm64
test-arm64:
	$(GO) test -exec qemu-aarch64 ./internal/native/...
	$(GO) test -exec qemu-aarch64 ./spec -run 'TestPrograms/(native|language)|TestReportsOfTheNativeTier' -emulator qemu-aarch64
	$(GO) test -exec qemu-aarch64 -timeout 0 ./spec/generate -programs $(PROGRAMS) -emulator qemu-aarch64

# These two need chromium. The first also builds the site, which needs npm, and starts firefox-esr.
test-browser:
	$(GO) test -tags browser -count 1 -timeout 30m ./spec/browser

bench-explorer:
	$(GO) test -tags browser -run '^$$' -bench . -benchtime 5x ./spec/browser

lint:
	@unformatted=$$(gofmt -l .); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	$(GO) vet -tags browser,linkname ./...
	GOOS=darwin GOARCH=arm64 $(GO) vet -tags linkname ./...
	GOOS=darwin GOARCH=amd64 $(GO) vet -tags linkname ./...
	GOOS=js GOARCH=wasm $(GO) vet ./internal/tools/explorer/playground/wasm
	$(GO) tool staticcheck -tags browser,linkname ./...

lint-ruby:
	rubocop

lint-js:
	cd internal/tools/explorer && npm ci --no-audit --no-fund && npx tsc -p . && npx eslint .

bench: all
	$(MEASURE) bench $(BENCH)
	$(MEASURE) compile
	$(MEASURE) startup

bench-warm: all
	$(MEASURE) warm $(BENCH)

conformance: all
	@test -n '$(RUBYSPEC)' -a -n '$(MSPEC)' || { echo 'name the checkouts: make conformance RUBYSPEC=DIR MSPEC=DIR'; exit 2; }
	$(MEASURE) listings
	$(MEASURE) names
	$(MEASURE) -mspec '$(MSPEC)' rubyspec $(addprefix $(RUBYSPEC)/,$(SPECS))

suites: all
	$(MEASURE) suites $(SUITES)

clean:
	rm -rf bin dist site
