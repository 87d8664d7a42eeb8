# tests/fuzz/NAME_fuzz.c is a libFuzzer target, and tests/fuzz/corpus/NAME/ holds its seeds.
#
#   make fuzz [FUZZ='NAME...'] [FUZZ_SECONDS=60] [FUZZ_ARGS='libFuzzer flags']
#
# An input that breaks a target is left in build/fuzz/found/. Once the fault is mended, add it to
# the seeds, which `make test` replays under the sanitizers with no need of clang.

FUZZ_NAMES := $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))
FUZZ ?= $(FUZZ_NAMES)
FUZZ_SECONDS ?= 60
FUZZ_BUILD := $(BUILD)/fuzz
FUZZ_CFLAGS := -g -O1 -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_PARTS := $(BUILD)/obj/tests/fuzz/%_fuzz.o $(BUILD)/obj/tests/fuzz/fuzz.o

.PHONY: fuzz

$(BUILD)/fuzzers/%: $(FUZZ_PARTS) $(ARCHIVE)
	@$(LINK) -Wl,--wrap=exit -fsanitize=fuzzer

$(BUILD)/replays/%: $(FUZZ_PARTS) $(BUILD)/obj/tests/fuzz/replay.o $(ARCHIVE)
	@$(LINK) -Wl,--wrap=exit

unit-tests: $(FUZZ_NAMES:%=$(BUILD)/replays/%)

# -close_fd_mask hides the product's own messages about bad input; libFuzzer's reports still show.
fuzz:
	@scripts/install-deps.sh fuzz
	@$(MAKE) -s BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ:%=$(FUZZ_BUILD)/fuzzers/%)
	@set -e; for name in $(FUZZ); do \
		echo "fuzzing $$name for $(FUZZ_SECONDS) s"; \
		mkdir -p $(FUZZ_BUILD)/found $(FUZZ_BUILD)/corpus/$$name; \
		$(FUZZ_BUILD)/fuzzers/$$name -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 \
			-close_fd_mask=3 -detect_leaks=0 -print_funcs=0 -print_final_stats=1 \
			-artifact_prefix=$(FUZZ_BUILD)/found/$$name- \
			$(FUZZ_ARGS) $(FUZZ_BUILD)/corpus/$$name tests/fuzz/corpus/$$name; \
	done
