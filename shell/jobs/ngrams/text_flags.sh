# shellcheck shell=bash
# The flags that say how text becomes words. settle_text_flags turns them into $text_settings, the
# string that lib/text/settings.h describes, which the programs take as --tokenizer.
# shellcheck disable=SC2034 # these variables are shared with the job's other files

tokenizer='' locale_tag='' letter_case=lower with_emoji=false
text_settings=''

text_flags_usage() {
    cat <<'END'
The text:
  --tokenizer NAME           words, whitespace or legacy (words); words-1 and whitespace-1
                             are the first rules of those two
  --locale TAG               the language, such as fr or pt_BR, whose rules then apply
  --case lower|usual|keep    usual spells suggestions as the text mostly does; keep makes
                             Sie and sie two words (lower)
  --emoji                    each emoji is a word
END
}

# Fails if the flag is none of these.
text_flag() {
    case $1 in
    --tokenizer) take_choice tokenizer words whitespace legacy words-1 whitespace-1 ;;
    --locale) take_locale ;;
    --case) take_choice letter_case lower usual keep ;;
    --emoji) with_emoji=true ;;
    *) return 1 ;;
    esac
}

take_locale() {
    take_text locale_tag
    [[ $locale_tag =~ ^[A-Za-z]{2,8}([-_][A-Za-z0-9]{1,8})*$ ]] ||
        usage_error "--locale must be a tag such as en or pt_BR, not '$locale_tag'"
    [[ ! $locale_tag =~ ^[A-Za-z]{4} ]] ||
        warn "--locale $locale_tag is no language's tag, so no language's rules apply; a tag is such as fr or pt_BR"
}

# Leaves $tokenizer as one of words, whitespace and legacy.
settle_text_flags() {
    local language=${locale_tag%%[-_]*}
    case ${tokenizer:=words} in
    words)
        text_settings=words-2${language:+,locale=${language,,}}
        [[ $letter_case != keep ]] || text_settings+=,case=keep
        ! $with_emoji || text_settings+=,emoji
        return 0
        ;;
    whitespace) text_settings=whitespace-2 ;;
    *) text_settings=${tokenizer%-1} ;;
    esac
    if [[ $tokenizer == whitespace* ]]; then # it keeps case and emoji anyway
        [[ $letter_case != keep ]] || letter_case=lower
    elif [[ $letter_case == keep ]] || $with_emoji; then
        usage_error "--case keep and --emoji need --tokenizer words, not $tokenizer"
    fi
    tokenizer=${tokenizer%-1}
}
