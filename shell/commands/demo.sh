# shellcheck shell=bash
# `spillgram demo`: one web page that holds a pack and the WebAssembly library.

# shellcheck source=../flags.sh
source "$SHELL_DIR/flags.sh"

demo_usage() {
    cat <<'END'
usage: spillgram demo --model FILE --out FILE.html

Writes a web page on which to type with a pack's suggestions. It is one file, and works offline.

  --model FILE   a pack of the layout small
  --out FILE     the page; - for stdout

example: spillgram demo --model en.sgm --out try.html
END
}

check_demo_model() {
    [[ -e $1 ]] || die "cannot read $1: No such file or directory"
    if [[ ! -f $1 ]] || ! head -c 4 -- "$1" | cmp -s - <(printf %s "$PACK_MAGIC"); then
        die "$1 is no pack; make one with: spillgram convert --model MODEL --pack FILE"
    fi
    need_program predict
    "$BIN_DIR/predict" --model "$1" --top 1 '' >/dev/null
}

# A checkout builds the page when it can, since plain `make` needs no emscripten.
need_demo_page() {
    if [[ ! -f $1 && -f $ROOT_DIR/Makefile ]] && command -v emcc >/dev/null; then
        make -s -C "$ROOT_DIR" build/share/demo.html >&2
    fi
    [[ -f $1 ]] || die "the WebAssembly library is not built; in a checkout, run: make demo"
}

# In base64 no word of the model can be taken for markup.
print_demo() {
    cat -- "$1"
    echo '<script id="pack" type="text/plain">'
    base64 <"$2"
    echo '</script>'
}

demo_main() {
    local model='' out='' page=${BIN_DIR%/*}/share/demo.html
    readonly PACK_MAGIC=$'\x89SGM'
    # shellcheck disable=SC2034 # next_flag reads it
    WORDS=("$@")
    while next_flag; do
        case $FLAG in
        -h | --help) demo_usage && exit ;;
        --model) take_text model ;;
        --out) take_text out ;;
        *) unknown_flag ;;
        esac
    done
    [[ -n $model && -n $out ]] || usage_error "demo needs --model and --out"
    [[ ! $out -ef $model ]] || usage_error "--out would overwrite the model"
    check_demo_model "$model"
    need_demo_page "$page"
    if [[ $out == - ]]; then
        print_demo "$page" "$model"
    else
        print_demo "$page" "$model" >"$out" || die "cannot write $out"
    fi
}
