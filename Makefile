# make run          open the sandbox; ARGS="-scene pyramid" passes it flags
# make test         run all tests that need no browser
# make test-race    run them under the race detector
# make test-web     run the tests that need a browser, in headless Chromium
# make test-builds  test the other builds: without assembly, without cgo, and with fused multiply-add
# make lint         run golangci-lint and go vet
# make portable     compile for other platforms, and run the sandbox without cgo
# make bench        run the benchmarks; BENCH=Query picks some, BENCHFLAGS="-count 6" passes flags
# make soak         run 100,000 frames of random edits on each backend
# make dist         pack the sandbox into dist/; DIST_TAGS=chipmunk or ebiten adds that backend
# make web          build the sandbox for the browser, into dist/web/; SERVE=localhost:8080 also serves it
# make windows      cross-build sandbox.exe, with its window, using mingw-w64
# make api          list new exported names and flags; it refuses an incompatible change
#
# Each first installs the system packages that it lacks.

ARGS       =
BENCH      = .
BENCHFLAGS =
DIST_TAGS  =
SERVE      =

# Property tests repeat from run to run. RAPID_SEED=0 draws a fresh seed.
export RAPID_SEED ?= 1

PLATFORMS = windows/amd64 darwin/arm64 linux/arm64 js/wasm

# X11 systems may have no display. Tests there always get a virtual one, which
# must not reset between one package's last window and the next one's first.
ifneq ($(shell uname -s),Darwin)
HEADLESS     = $(if $(DISPLAY),,yes)
WITH_DISPLAY = xvfb-run -a -s '-noreset -screen 0 1920x1080x24'
endif

# Chipmunk2D joins the build wherever a program can be linked with it. This is worked
# out in each recipe, so after the packages have been installed.
TAGS = -tags "$$(.ci/build-tags)"

# The linter is built apart, to keep its many dependencies out of go.mod.
LINT_VERSION = 2.15.0
LINT_DIR     = .cache/golangci-lint-$(LINT_VERSION)
LINT_ON_PATH = $(filter $(LINT_VERSION),$(shell golangci-lint version --short 2>/dev/null))
LINT         = $(if $(LINT_ON_PATH),golangci-lint,$(LINT_DIR)/golangci-lint)

.PHONY: run test test-race test-web test-builds linter lint portable bench soak dist web windows api

run:
	@.ci/install-packages build
	@echo "Building the sandbox. The first time takes about a minute."
	go build $(TAGS) -o sandbox ./cmd/sandbox
ifeq ($(HEADLESS),)
	./sandbox $(ARGS)
else
	@echo "There is no display, so the sandbox draws off screen."
	./sandbox -headless -frames 300 -screenshot sandbox.png $(ARGS)
	./sandbox profile -frames 300 $(ARGS)
endif

test:
	@.ci/install-packages test
	$(WITH_DISPLAY) go test $(TAGS) ./...

# The race detector on a slow machine can outlast go test's ten minutes for a package.
test-race:
	@.ci/install-packages test
	$(WITH_DISPLAY) go test $(TAGS) -race -timeout 1h ./...

# Packages whose tests run inside the browser, and those with tests that drive it from outside.
IN_BROWSER    = ./bridge/render/opengl ./bridge/render/ebiten ./internal/reference/...
DRIVE_BROWSER = ./bridge/render/window ./cmd/sandbox ./cmd/web ./examples/platformer
HAVE_JS_FILES = ./bridge/audio/oto ./bridge/render/window ./internal/webgl ./sync/sandbox
WASM          = GOOS=js GOARCH=wasm

# Examples are left out, since package testing needs a file for their output. Shared code
# that only the desktop calls would count as unused in a browser.
test-web: linter
	@.ci/install-packages web
	go build -o .cache/wasmexec ./internal/webtest/wasmexec
	$(WASM) go test -exec "$(CURDIR)/.cache/wasmexec" -timeout 1h -run '^Test' $(IN_BROWSER)
	$(WITH_DISPLAY) go test -tags browser -timeout 1h -run InABrowser $(DRIVE_BROWSER)
	$(WASM) $(LINT) run --allow-parallel-runners $(IN_BROWSER)
	$(WASM) $(LINT) run --allow-parallel-runners --tests=false --disable unused $(HAVE_JS_FILES)
	$(LINT) run --allow-parallel-runners --build-tags browser $(DRIVE_BROWSER)

# The tag purego gives the solver its plain kernels. A build with fused multiply-add must give the
# pinned bits with the compiler's flag, and be refused without; arm64 always has it, and ignores GOAMD64.
test-builds:
	@.ci/install-packages test
	$(WITH_DISPLAY) go test -tags purego ./bridge/physics/box2d/... ./internal/soak
	CGO_ENABLED=0 $(WITH_DISPLAY) go test ./ecs/script/reload ./bridge/render/window ./bridge/render/ebiten ./bridge/physics/chipmunk
	CGO_ENABLED=0 GOAMD64=v3 go test -gcflags=all=-d=fmahash=qn ./internal/reference/...
	CGO_ENABLED=0 GOAMD64=v3 go test ./internal/reference/checkbuild

linter:
	@test -x "$$(command -v $(LINT))" || { \
		echo "Building golangci-lint $(LINT_VERSION) into $(LINT_DIR). It takes about two minutes, once."; \
		GOBIN="$(CURDIR)/$(LINT_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); }

lint: linter
	@.ci/install-packages build
	$(LINT) run --allow-parallel-runners --build-tags "$$(.ci/build-tags)" ./...
	go vet $(TAGS) ./...
	go vet ./...
	$(LINT) run --allow-parallel-runners --build-tags ebiten ./sync/sandbox

portable:
	for platform in $(PLATFORMS); do \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -buildvcs=false ./... || exit; \
		CGO_ENABLED=0 GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -buildvcs=false -tags ebiten -o /dev/null ./cmd/sandbox || exit; done
	CGO_ENABLED=0 go build -buildvcs=false ./...
	archive=$$(CGO_ENABLED=0 .ci/dist .cache/headless) && .ci/try-archive "$$archive"

# One package at a time, or they would time each other.
bench:
	@.ci/install-packages test
	$(WITH_DISPLAY) go test $(TAGS) -p 1 -timeout 0 -run '^$$' -bench '$(BENCH)' -benchmem $(BENCHFLAGS) ./...

soak:
	@.ci/install-packages test
	$(WITH_DISPLAY) go test $(TAGS) ./internal/soak -run Soak -timeout 0 -v -frames 100000

dist:
	@test "$$CGO_ENABLED" = 0 || .ci/install-packages build
	@.ci/dist dist "$(DIST_TAGS)"

web:
	go run ./cmd/web -o dist/web -serve "$(SERVE)" ./cmd/sandbox

windows:
	@.ci/install-packages windows
	@echo "Building sandbox.exe. The first time takes about five minutes."
	CGO_ENABLED=1 GOOS=windows GOARCH=amd64 CC=x86_64-w64-mingw32-gcc go build -o sandbox.exe ./cmd/sandbox

api:
	@.ci/install-packages build
	go run ./internal/api
