# Tests, checks of style, and benchmarks. The Makefile includes this.
TEST_PROGRAMS = $(patsubst test/%.c,$(BUILD)/test/%,$(wildcard test/unit/*.c test/kernel/*.c test/tools/*.c))
FUZZERS = $(patsubst test/%.c,$(BUILD)/test/%,$(filter-out $(FUZZERS_LEFT_OUT),$(wildcard test/fuzz/*.c)))
FUZZERS_LEFT_OUT = $(call enabled,BOOKS,,%/book.c) $(call enabled,SERVERS,,%/openai.c %/wyoming.c)
TINY = $(BUILD)/test/tiny.voice
TESTS = test
BATS = bats
CLANG = clang-22
CLANG_FORMAT = clang-format-22
CLANG_TIDY = clang-tidy-22

$(BUILD)/test/%: $(BUILD)/obj/test/%.o $(LIBCOMMON) $(LIBTTS)
	@mkdir -p $(@D)
	$(LINK) $(DRIVER)
$(FUZZERS): DRIVER = -fsanitize=fuzzer
$(BUILD)/test/fuzz/book: $(call folder_objects,book)
$(BUILD)/test/fuzz/lexicon: $(call folder_objects,g2p)
$(BUILD)/test/fuzz/module: $(call folder_objects,speechd)
$(BUILD)/test/fuzz/npy: $(call folder_objects,dump)
$(BUILD)/test/fuzz/openai $(BUILD)/test/fuzz/wyoming: $(call folder_objects,serve)

$(TINY): test/data/tiny/card $(wildcard test/data/tiny/*.net)
	$(JOIN_VOICE)

test-programs: all $(TEST_PROGRAMS) $(TINY)

check: test-programs
	BUILD='$(abspath $(BUILD))' $(BATS) $(TESTS)

# These three need clang, with its runtime libraries. Installing does not depend on the build.
SANITIZE = CC=$(CLANG) CFLAGS=-O1 TESTS='$(filter-out test/install.bats,$(wildcard test/*.bats))'
MEMORY = $(SANITIZE) BUILD=$(BUILD)/memory \
    EXTRA_FLAGS='-fsanitize=address,undefined -fno-sanitize-recover=all $$(INSTRUMENTS)'
# With every address checked for overflow too, the unrolled kernels take many minutes to compile.
INSTRUMENTS = $(if $(findstring /kernel/,$@),,-fsanitize=fuzzer-no-link) \
    $(if $(findstring /kernel/x86/,$@),-fno-sanitize=undefined)
export LSAN_OPTIONS = suppressions=$(abspath test/data/leaks.txt):print_suppressions=0

check-memory:
	$(MAKE) check $(MEMORY)

check-threads:
	$(MAKE) check $(SANITIZE) BUILD=$(BUILD)/threads EXTRA_FLAGS=-fsanitize=thread TESTS=test/threads.bats

# Here espeak-ng is a shared library, so that its allocations can be told from ours.
FAULT_STRIDE = 8
check-faults: all $(TINY) $(BUILD)/test/tools/tiny-kokoro $(BUILD)/faults/starve.so $(PROGRAMS:$(BUILD)/bin/%=$(BUILD)/faults/%)
	BUILD='$(abspath $(BUILD))' STRIDE=$(FAULT_STRIDE) $(BATS) test/faults
$(BUILD)/faults/starve.so: test/faults/starve.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(FLAGS) -shared -o $@ $<
$(BUILD)/faults/%: ESPEAK = -lespeak-ng
$(BUILD)/faults/%: $(BUILD)/obj/cmd/%.o $$(call own_objects,$$*) $(LIBCOMMON) $(LIBTTS)
	@mkdir -p $(@D)
	$(LINK)

# The kernels need no library, so a cross compiler and qemu-user are enough to check them.
QEMU = qemu-aarch64 -L /usr/aarch64-linux-gnu
check-arm:
	$(MAKE) BUILD=$(BUILD)/arm CC='$(CLANG) --target=aarch64-linux-gnu' FAMILY=arm \
	    EXTRA_FLAGS=-ffunction-sections $(BUILD)/arm/kernels
	$(QEMU) -cpu max $(BUILD)/arm/kernels 1
	$(QEMU) -cpu cortex-a53 $(BUILD)/arm/kernels 2
$(BUILD)/kernels: $(call objects,test/kernel/kernels.c $(filter lib/kernel/% lib/base/base.c lib/base/system.c,$(LIB_SOURCES)))
	$(CC) -Wl,--gc-sections -o $@ $^ -lm

# Every character in every accent, of which make check takes a sample. It takes over an hour.
check-characters: all
	PATH='$(abspath $(BUILD))/bin':"$$PATH" sh -c 'test/characters tts-g2p 1 1 && test/characters sd_tts 1 1'

FUZZ_SECONDS = 5
fuzz: all $(TINY) $(BUILD)/test/tools/tiny-kokoro
	$(MAKE) fuzzers $(MEMORY)
	test/fuzz/run '$(abspath $(BUILD))' $(FUZZ_SECONDS) $(FUZZ_TARGETS)
fuzzers: $(FUZZERS)

# Python is needed from here on. Its packages go in $(BUILD).
PYTHON = python3
$(BUILD)/%-python/ready: test/%/requirements.txt voices/train/requirements.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile -r $<
	touch $@

# This downloads a teacher and the recogniser from huggingface.co.
TRAIN_PYTHON = $(BUILD)/train-python/bin/python
check-training: all $(filter $(BUILD)/%,$(TRAIN_PYTHON:bin/python=ready))
	BUILD='$(abspath $(BUILD))' PYTHON='$(abspath $(TRAIN_PYTHON))' $(BATS) test/train

# This downloads Kokoro's model from huggingface.co.
KOKORO_PYTHON = $(BUILD)/kokoro-python/bin/python
check-kokoro: test-programs $(filter $(BUILD)/%,$(KOKORO_PYTHON:bin/python=ready))
	BUILD='$(abspath $(BUILD))' PYTHON='$(abspath $(KOKORO_PYTHON))' $(BATS) test/kokoro

check-clients: all $(BUILD)/clients-python/ready
	BUILD='$(abspath $(BUILD))' PYTHON='$(abspath $(BUILD))/clients-python/bin/python' $(BATS) test/clients

C_FILES = $(shell find cmd lib test -name '*.[ch]')
TIDIED = $(patsubst %,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
$(BUILD)/tidy/%.ok: % $(filter %.h,$(C_FILES)) .clang-tidy $(BUILD)/config.h $(ONNX).h
	$(CLANG_TIDY) --quiet $< -- $(LANGUAGE) $(WARNINGS) $(ISA_FLAGS) 2>/dev/null
	@mkdir -p $(@D) && touch $@
$(BUILD)/tidy/lib/kernel/x86/%: ISA_FLAGS = --target=x86_64-linux-gnu $(AVX512_FLAGS)
$(BUILD)/tidy/lib/kernel/arm/%: ISA_FLAGS = --target=aarch64-linux-gnu -march=armv8.2-a+dotprod

lint: $(TIDIED) $(BUILD)/lint-python/ready
	$(CLANG_FORMAT) --dry-run --Werror $(C_FILES)
	shellcheck configure cmd/completions/tts.bash .ci/run test/fuzz/run test/faults/sweep test/characters \
	    test/data/flaky-server test/*.bash test/*.bats test/*/*.bats
	cd man && mandoc -Tlint $(notdir $(wildcard man/*.[1357]))
	$(BUILD)/lint-python/bin/ruff check --no-cache .
	$(BUILD)/lint-python/bin/ruff format --no-cache --check .
	$(BUILD)/lint-python/bin/mypy --cache-dir $(BUILD)/mypy voices/train

# See tts-performance(7) for SENTENCES and BOOK.
SENTENCES = test/data/sentences.txt
BOOK = test/data/prose.txt
BENCH_PYTHON = $(BUILD)/bench-python/bin/python
bench: test-programs $(filter $(BUILD)/%,$(BENCH_PYTHON:bin/python=ready))
	$(BUILD)/test/kernel/kernels --bench
	PYTHONPATH=.:test/kokoro $(BENCH_PYTHON) -B test/bench/bench.py --build $(BUILD) --sentences '$(SENTENCES)' --book '$(BOOK)' $(BENCH_FLAGS)

STAGE = tts-say
profile: all
	PATH='$(abspath $(BUILD))/bin':"$$PATH" $(PYTHON) -B test/bench/flame.py '$(BOOK)' $(BUILD)/$(firstword $(STAGE)).svg $(STAGE)

.PHONY: test-programs check check-memory check-threads check-faults check-training check-kokoro check-clients check-arm \
        check-characters fuzz fuzzers lint bench profile
