# Every target does its own set-up, in this folder and without root.
# TRAIN=no builds for inference only, in a smaller environment without LibTorch. It is the build for Arm.
TRAIN ?= yes
ifeq ($(TRAIN),no)
ENV := $(CURDIR)/.env-inference
BUILD ?= build-inference
PARTS := -DHAIRLINE_TRAIN=OFF -DHAIRLINE_PYTHON=OFF -DHAIRLINE_TESTS=OFF
PROGRAMS := hairline
else
ENV := $(CURDIR)/.env
BUILD ?= build
PROGRAMS := hairline hairline-train
endif
MACHINE := $(shell uname -m)
PLATFORM := linux-$(MACHINE:x86_64=64)
PREFIX ?= $(HOME)/.local
DATA ?= ../shared/data
JOBS ?= $(shell nproc)
CONDA ?= $(firstword $(shell command -v micromamba || command -v mamba || command -v conda || true) $(CURDIR)/.tools/micromamba)
CMAKE_FLAGS ?=

export PATH := $(ENV)/bin:$(PATH)
export CCACHE_BASEDIR := $(CURDIR)

export HAIRLINE := $(abspath $(BUILD))/bin/hairline
export HAIRLINE_DATA := $(abspath $(DATA))

CXX_FILES = $(wildcard apps/*.h apps/*.cpp apps/*/*.h apps/*/*.cpp src/*/*.h src/*/*.cpp include/*/*.h python/*.h \
  python/*.cpp bench/*.cpp examples/*/*.cpp fuzz/*.h fuzz/*.cpp)

.PHONY: build configure demo test lint format model box-model slurm bench bench-commands install package check-packages
.PHONY: sanitize sanitize-threads fuzz

build: configure
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target $(PROGRAMS)

# What is installed goes on using the libraries in $(ENV).
install: configure
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target $(PROGRAMS) library
	$(ENV)/bin/cmake --install $(BUILD) --prefix $(abspath $(PREFIX:~/%=$(HOME)/%))

# A conda channel in out/conda, with the packages hairline and hairline-train.
package: configure .tools/rattler-build/.ready
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target $(PROGRAMS) library hairline-python
	rm -rf out/conda
	ls $(ENV)/conda-meta | sed -nE 's/(.+)-([^-]+)-([^-]+)\.json/\1: ["\2 \3"]/p' > $(BUILD)/pins.yaml
	HAIRLINE_VERSION=$$($(HAIRLINE) --version | cut -d ' ' -f 2) HAIRLINE_NUMBER=$$(date +%s) \
	  HAIRLINE_ENV=$(ENV) HAIRLINE_BUILD=$(abspath $(BUILD)) \
	  .tools/rattler-build/bin/rattler-build build \
	  --recipe packaging/conda --variant-config $(BUILD)/pins.yaml --channel conda-forge \
	  --output-dir out/conda

# Installs in each of the three ways outside this folder, and compares their results. pip compiles everything again.
check-packages: package .tools/environment-inference.yml
	CONDA=$(CONDA) packaging/check.sh library pip conda

demo: configure
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target hairline
	rm -rf $(BUILD)/demo
	$(HAIRLINE) simulate -o $(BUILD)/demo/wall --gsd 0.3mm --photos 8x2 --jitter 1 --cracks 4 --min-width 0.2mm
	$(HAIRLINE) inspect $(BUILD)/demo/wall/photos --gsd 0.3mm --standard aashto-rc -o $(abspath $(BUILD))/demo/survey

test: configure
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS)
	$(BUILD)/bin/hairline-tests --gtest_brief=1
	$(ENV)/bin/pytest

# The libraries are not instrumented, so the sanitizers see our code, and their calls of malloc, memcpy and the like.
# They fill our vectors too, which the check of a vector's spare room would take for an overflow.
sanitize fuzz: export ASAN_OPTIONS := exitcode=66:detect_container_overflow=0:external_symbolizer_path=$(CURDIR)/build-sanitize/addr2line
sanitize fuzz: export UBSAN_OPTIONS := exitcode=66:print_stacktrace=1
sanitize fuzz: export LSAN_OPTIONS := suppressions=$(CURDIR)/tests/leaks.txt:print_suppressions=0

sanitize: build-sanitize/build.ninja
	$(ENV)/bin/cmake --build build-sanitize -j $(JOBS) --target $(PROGRAMS) hairline-tests
	build-sanitize/bin/hairline-tests --gtest_brief=1
	HAIRLINE=$(CURDIR)/build-sanitize/bin/hairline $(ENV)/bin/pytest -m 'not caps_memory' \
	  $(addprefix --ignore ,$(shell grep -lx 'import hairline' tests/*.py)) $(PYTEST_FLAGS)

sanitize-threads: build-sanitize-threads/build.ninja
	$(ENV)/bin/cmake --build build-sanitize-threads -j $(JOBS) --target hairline
	TSAN_OPTIONS=suppressions=$(CURDIR)/tests/races.txt:external_symbolizer_path=$(CURDIR)/build-sanitize-threads/addr2line \
	  HAIRLINE=$(CURDIR)/build-sanitize-threads/bin/hairline tests/threads.sh

# Each program in turn, for FUZZ_SECONDS of processor time. An input that breaks one is saved in build-sanitize/corpus.
FUZZ ?= $(filter-out fuzz,$(basename $(notdir $(wildcard fuzz/*.cpp))))
FUZZ_SECONDS ?= 600
fuzz: export OPENCV_IO_MAX_IMAGE_PIXELS := 100000
fuzz: build-sanitize/build.ninja
	$(ENV)/bin/cmake --build build-sanitize -j $(JOBS) --target $(FUZZ:%=fuzz-%)
	ulimit -S -t $(FUZZ_SECONDS); for name in $(FUZZ); do \
	  corpus=build-sanitize/corpus/$$name; mkdir -p $$corpus; echo "Fuzzing $$name"; \
	  build-sanitize/bin/fuzz-$$name -verbosity=0 -print_funcs=0 -print_final_stats=1 -dict=fuzz/words.dict \
	    -malloc_limit_mb=4096 -artifact_prefix=$$corpus- $$corpus || exit 1; \
	done

lint: configure
	$(ENV)/bin/clang-format --dry-run --Werror $(CXX_FILES)
	$(ENV)/bin/ruff format --check . && $(ENV)/bin/ruff check .
	$(ENV)/bin/mypy
	echo $(filter %.cpp,$(CXX_FILES)) | xargs -n 1 -P $(JOBS) $(ENV)/bin/clang-tidy -p $(BUILD) --quiet

format: $(ENV)/.ready
	$(ENV)/bin/clang-format -i $(CXX_FILES)
	$(ENV)/bin/ruff check --select I --fix . && $(ENV)/bin/ruff format .

# Retrains the built-in model, carrying on from where an earlier attempt stopped.
model: build
	$(HAIRLINE) train recipes/default.yaml --data $(DATA) -o runs/default --resume --checkpoint-every 2000
	cp runs/default/model.int8.onnx models/default.int8.onnx
	cp runs/default/model.f32.onnx models/default.f32.onnx
	cp runs/default/weights.safetensors models/default.safetensors
	$(HAIRLINE) export runs/default --precision f16 -o models/default.f16.onnx

box-model: build
	$(HAIRLINE) train recipes/improved-yolov4.yaml --data $(DATA) -o runs/improved-yolov4 --resume --threads 1
	cp runs/improved-yolov4/model.int8.onnx models/improved-yolov4.int8.onnx

# Needs a Slurm cluster that this user may submit to; one node will do.
slurm: build
	$(ENV)/bin/python bench/slurm.py

# Run it on an idle machine. docs/speed.md and docs/accuracy.md name the other benchmarks.
bench: build .env-bench/.ready
	.env-bench/bin/python bench/speed.py $(DATA)/photos --peer $(BUILD)/peer/yolo26n-seg-int8.xml
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS) --target hairline-python
	.env-bench/bin/python bench/video.py $(DATA)/photos/wall-7087.jpg --models default improved-yolov4 \
	  --peer $(BUILD)/peer/yolo26n-seg-int8-720p.xml

bench-commands: configure
	$(ENV)/bin/cmake --build $(BUILD) -j $(JOBS)
	$(ENV)/bin/python bench/sizes.py $(DATA)/sequences/deck-pair/deck-7021.jpg
	$(ENV)/bin/python bench/commands.py $(DATA)

$(CURDIR)/.tools/micromamba:
	mkdir -p $(@D)
	curl -fL -o $@.partial https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$(PLATFORM)
	chmod +x $@.partial && mv $@.partial $@

.tools/environment-inference.yml: environment.yml
	mkdir -p $(@D)
	sed -e '/# The rest is for training/,$$d' -e 's/linux-64/$(PLATFORM)/' $< > $@

$(CURDIR)/.env/.ready: environment.yml
$(CURDIR)/.env-inference/.ready: .tools/environment-inference.yml
.env-bench/.ready: bench/environment.yml
.tools/rattler-build/.ready: packaging/environment.yml
$(ENV)/.ready .env-bench/.ready .tools/rattler-build/.ready: | $(CONDA)
	rm -rf $(@D)
	$(CONDA) env create --yes --quiet --prefix $(abspath $(@D)) --file $^
	touch $@

CONFIGURE = $(ENV)/bin/cmake -S . -B $(@D) -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=$(ENV) \
  -DCMAKE_CXX_COMPILER_LAUNCHER=$(ENV)/bin/ccache -DCMAKE_CXX_FLAGS="-isystem $(ENV)/include" \
  -DCMAKE_BUILD_RPATH=$(ENV)/lib
TRIPLE := $(MACHINE)-conda-linux-gnu

configure: $(BUILD)/build.ninja
	$(if $(CMAKE_FLAGS),$(ENV)/bin/cmake $(CMAKE_FLAGS) $(BUILD))
$(BUILD)/build.ninja: $(ENV)/.ready
	$(CONFIGURE) -DCMAKE_CXX_COMPILER=$(ENV)/bin/$(TRIPLE)-g++ $(PARTS) $(CMAKE_FLAGS)
	touch $@

# Clang takes the C++ library, the linker and the system root of the environment's GCC.
build-sanitize/build.ninja: PARTS := -DHAIRLINE_SANITIZE=address,undefined
build-sanitize-threads/build.ninja: PARTS := -DHAIRLINE_SANITIZE=thread -DHAIRLINE_TRAIN=OFF -DHAIRLINE_TESTS=OFF
build-sanitize/build.ninja build-sanitize-threads/build.ninja: $(ENV)/.ready
	$(CONFIGURE) -DCMAKE_CXX_COMPILER=$(ENV)/bin/clang++-22 -DCMAKE_CXX_COMPILER_TARGET=$(TRIPLE) \
	  -DCMAKE_CXX_FLAGS_RELEASE="-O1 -gline-tables-only -DNDEBUG" -DHAIRLINE_PYTHON=OFF $(PARTS)
	ln -sf $(ENV)/bin/$(TRIPLE)-addr2line $(@D)/addr2line
	touch $@
