# libspillgram, shared and static, from the same objects as the programs; see docs/library.md.

OBJCOPY ?= objcopy
LIBSPILLGRAM_OBJECTS := $(filter $(BUILD)/obj/lib/%,$(OBJECTS))
# Raise the number when a program built against the old header would break.
LIBSPILLGRAM_SONAME := libspillgram.so.1

.PHONY: library

all: library
library: $(BUILD)/lib/libspillgram.so $(BUILD)/lib/libspillgram.a

$(LIBSPILLGRAM_OBJECTS): PROJECT_CFLAGS += -fPIC -fvisibility=hidden -fno-semantic-interposition
$(LIBSPILLGRAM_OBJECTS): packaging/library.mk

$(BUILD)/lib/$(LIBSPILLGRAM_SONAME): $(LIBSPILLGRAM_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(EXTRA_CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F) -o $@ $^ \
		-Wl,--as-needed -lutf8proc -lm

$(BUILD)/lib/libspillgram.so: $(BUILD)/lib/$(LIBSPILLGRAM_SONAME)
	@ln -sf $(<F) $@

# As one object, in which the hidden symbols can be made local.
$(BUILD)/lib/libspillgram.a: $(LIBSPILLGRAM_OBJECTS)
	@mkdir -p $(@D)
	@$(CC) -r -nostdlib -o $(BUILD)/obj/libspillgram.o $^
	@$(OBJCOPY) --localize-hidden $(BUILD)/obj/libspillgram.o
	@rm -f $@
	@$(AR) qcs $@ $(BUILD)/obj/libspillgram.o
