# tests/unit/NAME_test.c is a test program; tests/tools/NAME.c is a program that shell tests use;
# tests/preload/NAME.c is a library that they load into the product to inject faults.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(wildcard tests/unit/*_test.c))
TEST_TOOLS := $(patsubst tests/tools/%.c,$(BUILD)/tools/%,$(wildcard tests/tools/*.c))
PRELOADS := $(patsubst tests/preload/%.c,$(BUILD)/tools/%.so,$(wildcard tests/preload/*.c))
SANITIZE := -O1 -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: test test-programs unit-tests sanitized

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(ARCHIVE)
	@$(LINK)

$(BUILD)/tools/%: $(BUILD)/obj/tests/tools/%.o $(ARCHIVE)
	@$(LINK)

$(BUILD)/tools/%.so: tests/preload/%.c
	@mkdir -p $(@D)
	@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -shared -fPIC -o $@ $< -ldl

unit-tests: $(UNIT_TESTS)

test-programs: all $(TEST_TOOLS) $(PRELOADS)

sanitized:
	@$(MAKE) -s BUILD=$(BUILD)/sanitized CFLAGS='-g $(SANITIZE)' all unit-tests

test:
	@scripts/install-deps.sh run chart test wheel npm jar
	@$(MAKE) -s -j"$$(nproc)" test-programs sanitized bindings
	@tests/run $(TESTS)
