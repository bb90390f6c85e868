# Every target does its own set-up, in this folder and without root.
ENV ?= $(CURDIR)/.env
BUILD ?= build
DATA ?= ../shared/data
JOBS ?= $(shell nproc)
CONDA ?= $(firstword $(shell command -v micromamba || command -v mamba || command -v conda || true) $(CURDIR)/.tools/micromamba)
CMAKE_FLAGS ?=

export PATH := $(ENV)/bin:$(PATH)
export CCACHE_BASEDIR := $(CURDIR)

.PHONY: build configure

build: configure
	cmake --build $(BUILD) -j $(JOBS) --target hairline hairline-train

$(CURDIR)/.tools/micromamba:
	mkdir -p $(@D)
	curl -fL -o $@.partial https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-linux-64
	chmod +x $@.partial && mv $@.partial $@

$(ENV)/.ready: environment.yml | $(CONDA)
	rm -rf $(ENV)
	$(CONDA) env create --yes --quiet --prefix $(ENV) --file environment.yml
	touch $@

configure: $(BUILD)/build.ninja
$(BUILD)/build.ninja: $(ENV)/.ready
	cmake -S . -B $(BUILD) -G Ninja -DCMAKE_BUILD_TYPE=Release -DCMAKE_PREFIX_PATH=$(ENV) \
	  -DCMAKE_CXX_COMPILER=$(ENV)/bin/x86_64-conda-linux-gnu-g++ -DCMAKE_CXX_COMPILER_LAUNCHER=$(ENV)/bin/ccache \
	  -DCMAKE_CXX_FLAGS="-isystem $(ENV)/include" -DCMAKE_BUILD_RPATH=$(ENV)/lib $(CMAKE_FLAGS)
	touch $@
