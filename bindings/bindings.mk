# The packages for other languages, in $(BUILD)/bindings; see docs/bindings.md. `make wheel`,
# `make npm` and `make jar` each install their own toolchain.

BINDINGS := $(BUILD)/bindings
LIBRARY_FILES := $(wildcard lib/*/*.[ch]) VERSION
# Debian's, for which its packages are installed.
PYTHON ?= /usr/bin/python3
JAVA_HOME ?= $(abspath $(dir $(realpath $(shell command -v javac)))..)
JNI_INCLUDES = -isystem '$(JAVA_HOME)/include' -isystem '$(JAVA_HOME)/include/linux'

.PHONY: wheel npm jar demo bindings print-binding-includes

wheel npm jar:
	@scripts/install-deps.sh $@
	@$(MAKE) -s $(BINDINGS)/$@.built

bindings: $(BINDINGS)/wheel.built $(BINDINGS)/npm.built $(BINDINGS)/jar.built $(BUILD)/share/demo.html

# From a copy, since setuptools leaves its own files among the sources.
$(BINDINGS)/wheel.built: $(LIBRARY_FILES) pyproject.toml setup.py $(shell find bindings/python -type f 2>/dev/null)
	@rm -rf $(BINDINGS)/python $(BINDINGS)/*.whl && mkdir -p $(BINDINGS)/python
	@cp --parents $^ LICENSE $(BINDINGS)/python/
	@$(PYTHON) -m pip wheel -q --no-index --no-deps --no-build-isolation -w $(BINDINGS) $(abspath $(BINDINGS)/python)
	@touch $@

# JavaScript opens no files, and has Unicode tables of its own.
WASM_SOURCES := $(filter-out lib/model/file.c lib/text/unicode.c,$(filter %.c,$(LIBRARY_FILES))) bindings/js/layout.c
WASM_EXPORTS = $(shell grep -oE 'spillgram_[a-z_]+' bindings/js/index.js bindings/js/runtime.js -h | sort -u | sed 's/^/,_/' | tr -d '\n')

$(BINDINGS)/spillgram.wasm: $(LIBRARY_FILES) bindings/js/layout.c bindings/js/index.js
	@mkdir -p $(@D)
	@emcc $(PROJECT_CFLAGS) $(EXTRA_CFLAGS) -Ilib/include -O2 --no-entry -sALLOW_MEMORY_GROWTH \
		-sINITIAL_MEMORY=2MB -sTOTAL_STACK=512KB -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0 \
		-sEXPORTED_FUNCTIONS=_malloc,_free$(WASM_EXPORTS) -o $@ $(WASM_SOURCES)

JS_MODULES := $(addprefix bindings/js/,unicode.js runtime.js index.js)

$(BINDINGS)/npm.built: $(BINDINGS)/spillgram.wasm $(wildcard bindings/js/*.js*)
	@rm -rf $(BINDINGS)/package && mkdir -p $(BINDINGS)/package
	@cp $(JS_MODULES) $< LICENSE $(BINDINGS)/package/
	@sed 's/"0.0.0"/"$(VERSION)"/' bindings/js/package.json >$(BINDINGS)/package/package.json
	@tsc -p bindings/js --declaration --emitDeclarationOnly --outDir $(BINDINGS)/package && rm $(BINDINGS)/package/demo.d.ts
	@tar -czf $(BINDINGS)/spillgram-$(VERSION).tgz -C $(BINDINGS) package
	@touch $@

# The page of `spillgram demo`, which adds only the pack. The modules become one script.
$(BUILD)/share/demo.html: bindings/js/demo.html $(BINDINGS)/spillgram.wasm $(JS_MODULES) bindings/js/demo.js
	@mkdir -p $(@D)
	@{ cat $< && echo '<script id="wasm" type="text/plain">' && base64 $(word 2,$^) && \
		echo '</script><script type="module">' && sed '/^import /d' $(filter %.js,$^) && echo '</script>'; } >$@.new
	@mv $@.new $@

demo:
	@scripts/install-deps.sh npm
	@$(MAKE) -s $(BUILD)/share/demo.html

# An installation has the demo where the machine can build it.
install deb: $(if $(shell command -v emcc),$(BUILD)/share/demo.html)

$(BINDINGS)/jar.built: $(BUILD)/lib/libspillgram.a $(wildcard bindings/java/*.c bindings/java/*/*.java)
	@rm -rf $(BINDINGS)/classes
	@javac --release 8 -Xlint:all,-options -Werror -d $(BINDINGS)/classes $(filter %.java,$^)
	@jar cf $(BINDINGS)/spillgram.jar -C $(BINDINGS)/classes .
	@$(CC) $(PROJECT_CFLAGS) $(CFLAGS) $(EXTRA_CFLAGS) -Ilib/include $(JNI_INCLUDES) -shared -fPIC \
		-o $(BINDINGS)/libspillgram_jni.so bindings/java/jni.c $< -lutf8proc -lm
	@touch $@

print-binding-includes:
	@echo "-Ilib/include $(JNI_INCLUDES) -isystem $$($(PYTHON) -c 'import sysconfig; print(sysconfig.get_path("include"))')"
