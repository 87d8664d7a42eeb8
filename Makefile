# Every NAME_main.c becomes the program build/bin/NAME. All other C goes into one archive, which
# the programs and the tests link.

BUILD ?= build
CFLAGS ?= -O2 -g
VERSION := $(shell cat VERSION)
MAKEFLAGS += --no-print-directory

# -ffp-contract=off: a fused multiply-add would change scores from one CPU to the next.
PROJECT_CFLAGS := -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -ffp-contract=off \
	-DSPILLGRAM_VERSION='"$(VERSION)"' -Wall -Wextra -Wconversion
LIBRARIES := -Wl,--as-needed -lsqlite3 -ljansson -lutf8proc -lxxhash -lexpat -lz -llzma \
	-lzstd -licuuc -lm

SOURCES := $(sort $(shell find $(wildcard lib common mapper reducer scorer query jobs runner) -name '*.c'))
MAINS := $(filter %_main.c,$(SOURCES))
OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out $(MAINS),$(SOURCES)))
ARCHIVE := $(BUILD)/programs.a
program_of = $(BUILD)/bin/$(subst _,-,$(patsubst %_main.c,%,$(notdir $(1))))
PROGRAMS := $(foreach main,$(MAINS),$(call program_of,$(main)))

.PHONY: all deps pipeline clean print-cflags
.SECONDARY:

all: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c VERSION
	@mkdir -p $(@D)
	@echo "  CC $<"
	@$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -MMD -MP -c -o $@ $<

# The compiler does not list a file that .incbin builds in.
$(BUILD)/obj/jobs/wiki/wikitext/template_rules.o: jobs/wiki/templates.txt

$(ARCHIVE): $(OBJECTS)
	@rm -f $@
	@$(AR) qcs $@ $^

LINK = mkdir -p $(@D) && $(CC) $(CFLAGS) $(EXTRA_CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

define program_rule
$(call program_of,$(1)): $(BUILD)/obj/$(1:.c=.o) $(ARCHIVE)
	@$$(LINK)
endef
$(foreach main,$(MAINS),$(eval $(call program_rule,$(main))))

deps:
	@scripts/install-deps.sh run chart

# INPUT and OUT reach the script through the environment, so that any file name is safe.
pipeline: export SPILLGRAM_INPUT := $(value INPUT)
pipeline: export SPILLGRAM_OUT := $(value OUT)
pipeline: deps
	@$(MAKE) -s -j"$$(nproc)" all
	@scripts/pipeline.sh $(ARGS)
unexport INPUT OUT
MAKEOVERRIDES := $(filter BUILD=% CC=% CFLAGS=%,$(MAKEOVERRIDES))

clean:
	rm -rf $(BUILD)

print-cflags:
	@echo '$(subst ','\'',$(PROJECT_CFLAGS))'

include $(wildcard tests/*.mk tests/fuzz/*.mk bench/*.mk packaging/*.mk bindings/*.mk)
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
