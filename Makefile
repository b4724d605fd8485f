# make run     open the sandbox; ARGS="-scene pyramid" passes it flags
# make test    run all tests under the race detector
# make lint    run golangci-lint and go vet, and build without cgo and for the web
# make bench   run the benchmarks; BENCH=Query picks some, BENCHFLAGS="-count 6" passes flags
#
# Each first installs the system packages that it lacks.

ARGS       =
BENCH      = .
BENCHFLAGS =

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

.PHONY: run test lint bench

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
	$(WITH_DISPLAY) go test $(TAGS) -race ./...
	CGO_ENABLED=0 go test ./ecs/script/reload ./bridge/render/window ./bridge/physics/chipmunk

lint:
	@.ci/install-packages build
	@test -x "$$(command -v $(LINT))" || { \
		echo "Building golangci-lint $(LINT_VERSION) into $(LINT_DIR). It takes about two minutes, once."; \
		GOBIN="$(CURDIR)/$(LINT_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION); }
	$(LINT) run --allow-parallel-runners --build-tags "$$(.ci/build-tags)" ./...
	go vet $(TAGS) ./...
	go vet ./...
	CGO_ENABLED=0 go build -buildvcs=false ./...
	GOOS=js GOARCH=wasm go build -buildvcs=false ./...

# One package at a time, or they would time each other.
bench:
	@.ci/install-packages test
	$(WITH_DISPLAY) go test $(TAGS) -p 1 -run '^$$' -bench '$(BENCH)' -benchmem $(BENCHFLAGS) ./...
