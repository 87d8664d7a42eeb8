#!/usr/bin/env bash
# What a program that links libspillgram may rely on.
# shellcheck source=tests/lib.sh
source "$(dirname "$0")/lib.sh"

unset MAKEFLAGS
readonly BUILT=$ROOT/build/lib

# symbols NM_OPTION... FILE: their names, without versions.
symbols() {
    nm --format=just-symbols "$@" | sed '/^$/d; /:$/d; s/@.*//' | sort -u
}

test_the_example_builds_through_pkg_config_both_shared_and_static() {
    make -s -C "$ROOT" --assume-old=all install PREFIX="$PWD/first"
    mv first prefix
    export PKG_CONFIG_PATH=$PWD/prefix/lib/pkgconfig
    expect_equal "$(<"$ROOT/VERSION")" "$(pkg-config --modversion spillgram)"
    local example=prefix/share/doc/spillgram/docs/example.c pack=$ROOT/tests/fixtures/pack-1/small.sgm
    # shellcheck disable=SC2046 # lists of flags
    cc -std=c99 -pedantic -Wall -Wextra -Werror "$example" $(pkg-config --cflags --libs spillgram) -o shared
    # shellcheck disable=SC2046
    cc -static "$example" $(pkg-config --static --cflags --libs spillgram) -o static
    LD_LIBRARY_PATH=prefix/lib ./shared "$pack" 'See you in l' >answer
    ./static "$pack" 'See you in l' | expect_same_file - answer
    expect_equal London "$(sed -n '2s/\t.*//p' answer)"
    expect_failure 1 'not a pack' ./static "$example"
}

test_both_libraries_export_what_the_header_declares_and_nothing_else() {
    cc -E -P "$ROOT/lib/include/spillgram.h" | grep -o 'spillgram_[a-z_]*(' | tr -d '(' | sort -u >declared
    expect_text declared spillgram_open
    symbols --dynamic --defined-only "$BUILT/libspillgram.so" | diff - declared
    symbols --extern-only --defined-only "$BUILT/libspillgram.a" | diff - declared
}

# Those who compile lib/ into their own program see its internal symbols too.
test_every_symbol_has_the_prefix_and_none_is_writable_data() {
    local -a objects
    mapfile -t objects < <(cd "$ROOT" && find lib -name '*.c' | sed "s|^|$ROOT/build/obj/|; s/c\$/o/")
    expect_equal '' "$(symbols --extern-only --defined-only "${objects[@]}" | grep -v '^spillgram_')"
    objdump --syms "$BUILT/libspillgram.a" >table
    expect_text table spillgram_open
    expect_equal '' "$(grep -E ' O +(\.t?bss|\.t?data|\*COM\*)' table | grep -v '\.data\.rel\.ro')"
}

# So it cannot exit, print, start a thread, handle a signal or read the environment.
test_it_calls_only_utf8proc_and_a_few_portable_functions() {
    local allowed='utf8proc_.*|(mem|str)[a-z]+|malloc|calloc|realloc|free|qsort|bsearch|snprintf'
    allowed+='|(log|log10|exp|pow|fmax|fmin)f?|(open|fstat|mmap)(64)?|munmap|close'
    allowed+='|__errno_location|__stack_chk_fail|__[a-z]+_chk|__popcountdi2|__cpu_[a-z_0-9]+|_GLOBAL_OFFSET_TABLE_'
    symbols --undefined-only "$BUILT/libspillgram.a" >called
    expect_text called calloc
    expect_equal '' "$(grep -vxE "$allowed" called)"
}

test_it_is_plain_c11_on_its_own_and_clean_in_32_bits() {
    [[ $(uname -m) == x86_64 ]] || skip 'needs a compiler that takes -m32'
    cp -r "$ROOT/lib" .
    # The 64-bit headers serve for both, but for this list of the functions that glibc lacks.
    mkdir gnu && touch gnu/stubs-32.h
    find lib -name '*.c' -exec cc -m32 -msse2 -fsyntax-only -std=c11 -pedantic -Wall -Wextra -Wconversion \
        -Werror -I. -idirafter "/usr/include/$(cc -print-multiarch)" -DSPILLGRAM_VERSION='""' {} +
}

run_tests "$@"
