#include "jobs/stats/number.h"

enum {
    MOST_EXPONENT = 1 << 30,
    MOST_SHORT_DIGITS = 18, /* that fit into 64 bits */
};

static const char UNICODE_MINUS[] = "\u2212";
static const char *const THOUSANDS_MARKS[] = {",",      ".",      " ",      "'",
                                              "\u00a0", "\u202f", "\u2009", "\u2019"};

struct scanner {
    const char *at, *end;
};

/* A number, cut into its parts. */
struct numeral {
    bool is_negative, has_groups;
    struct text whole, fraction; /* the first holds its thousands marks */
    int64_t whole_digits, exponent;
    unsigned evidence;
};

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static char peek(const struct scanner *scanner)
{
    return (char)(scanner->at < scanner->end ? *scanner->at : 0);
}

ALWAYS_INLINE bool take(struct scanner *scanner, const char *wanted)
{
    size_t length = strlen(wanted);
    bool is_there =
        (size_t)(scanner->end - scanner->at) >= length && memcmp(scanner->at, wanted, length) == 0;
    scanner->at += is_there ? length : 0;
    return is_there;
}

ALWAYS_INLINE struct text take_digits(struct scanner *scanner)
{
    const char *start = scanner->at;
    while (is_digit(peek(scanner)))
        scanner->at++;
    return (struct text){start, (size_t)(scanner->at - start)};
}

ALWAYS_INLINE bool take_minus(struct scanner *scanner)
{
    return take(scanner, "-") || (!take(scanner, "+") && take(scanner, UNICODE_MINUS));
}

/* Groups have three digits; in India all but the last have two, between commas. Returns the digits
 * taken, which is 0 unless the last group has three. */
static int64_t take_groups(struct scanner *scanner, const char *mark)
{
    int64_t digits = 0;
    size_t length = 0, pairs = 0, triples = 0;
    while (take(scanner, mark)) {
        length = take_digits(scanner).length;
        pairs += length == 2;
        triples += length == 3;
        digits += (int64_t)length;
        if (length != 3 && (length != 2 || *mark != ','))
            return 0;
    }
    return length == 3 && (!pairs || triples == 1) ? digits : 0;
}

/* Extends the whole part over its thousands marks, if it has any. */
static enum fault take_thousands(struct scanner *scanner, struct decimal_mark decimal,
                                 struct numeral *numeral)
{
    const char *const *mark = THOUSANDS_MARKS;
    struct scanner ahead = *scanner;
    int64_t digits = 0;
    for (; !(digits = take_groups(&ahead, *mark)); ahead = *scanner)
        if (++mark == THOUSANDS_MARKS + LENGTH_OF(THOUSANDS_MARKS))
            return FAULT_NONE;
    bool is_comma = **mark == ',', could_be_decimal = digits == 3 && (is_comma || **mark == '.');
    if (could_be_decimal && (peek(&ahead) | 0x20) == 'e')
        return FAULT_NONE;
    if (could_be_decimal && ahead.at == ahead.end) {
        if (is_comma && !decimal.mark)
            return FAULT_AMBIGUOUS_COMMA;
        numeral->evidence = decimal.mark == ',' ? ASSUMES_COMMA : ASSUMES_POINT;
        if (is_comma == (decimal.mark == ','))
            return FAULT_NONE;
    } else if (is_comma || **mark == '.') {
        numeral->evidence = is_comma ? SHOWS_POINT | SHOWS_THOUSANDS_COMMA : SHOWS_COMMA;
    }
    *scanner = ahead;
    numeral->has_groups = true;
    numeral->whole.length = (size_t)(ahead.at - numeral->whole.bytes);
    numeral->whole_digits += digits;
    return FAULT_NONE;
}

static bool take_exponent(struct scanner *scanner, int64_t *exponent)
{
    bool is_negative = take_minus(scanner);
    struct text digits = take_digits(scanner);
    for (size_t i = 0; i < digits.length && *exponent < MOST_EXPONENT; i++)
        *exponent = *exponent * 10 + (digits.bytes[i] - '0');
    *exponent = is_negative ? -*exponent : *exponent;
    return digits.length > 0;
}

/* Takes the decimal mark, the fraction and the exponent, and returns whether that was all. */
ALWAYS_INLINE bool take_rest(struct scanner *scanner, struct numeral *numeral)
{
    char mark = peek(scanner);
    if (mark == '.' || mark == ',') {
        scanner->at++;
        numeral->fraction = take_digits(scanner);
        if (mark == ',' && !numeral->fraction.length)
            return false;
        if (numeral->fraction.length && !(numeral->evidence & (ASSUMES_POINT | ASSUMES_COMMA)))
            numeral->evidence |= mark == '.' ? SHOWS_POINT : SHOWS_COMMA;
    }
    if ((take(scanner, "e") || take(scanner, "E")) && !take_exponent(scanner, &numeral->exponent))
        return false;
    return scanner->at == scanner->end && (numeral->whole.length || numeral->fraction.length);
}

ALWAYS_INLINE uint64_t append_digits(uint64_t number, struct text digits)
{
    for (size_t i = 0; i < digits.length; i++)
        number = number * 10 + (uint64_t)(digits.bytes[i] - '0');
    return number;
}

/* For 0 to 37. */
static amount power_of_ten(int64_t power)
{
    unsigned half = (unsigned)power / 2;
    return amount_unit(AMOUNT_PLACES - half) *
           amount_unit(AMOUNT_PLACES - ((unsigned)power - half));
}

/* `*power` is that of ten which the first digit stands for. False past the limits. */
static bool add_digits(struct number *number, struct text digits, int64_t *power)
{
    for (const char *at = digits.bytes; at < digits.bytes + digits.length; at++) {
        if (!is_digit(*at))
            continue;
        int64_t place = (*power)-- + AMOUNT_PLACES;
        if (*at == '0')
            continue;
        if (place >= AMOUNT_WHOLE_DIGITS + AMOUNT_PLACES || place < -AMOUNT_TAIL_PLACES)
            return false;
        if (place >= 0)
            number->floor += (*at - '0') * power_of_ten(place);
        else
            number->tail += (*at - '0') * power_of_ten(place + AMOUNT_TAIL_PLACES);
    }
    return true;
}

ALWAYS_INLINE bool evaluate(const struct numeral *numeral, struct number *number)
{
    int64_t places = (int64_t)numeral->fraction.length - numeral->exponent;
    int64_t power = numeral->whole_digits + numeral->exponent - 1;
    if (!numeral->has_groups &&
        numeral->whole.length + numeral->fraction.length <= MOST_SHORT_DIGITS && places >= 0 &&
        places <= AMOUNT_PLACES)
        number->floor = append_digits(append_digits(0, numeral->whole), numeral->fraction) *
                        amount_unit((unsigned)places);
    else if (!add_digits(number, numeral->whole, &power) ||
             !add_digits(number, numeral->fraction, &power))
        return false;
    if (numeral->is_negative) {
        number->floor = -number->floor - (number->tail != 0);
        number->tail = number->tail ? AMOUNT_TAIL_LIMIT - number->tail : 0;
    }
    return true;
}

/* Spares most numbers the search for thousands marks: after a point, a group has three digits. */
ALWAYS_INLINE bool may_have_thousands(struct scanner scanner, struct text whole)
{
    if (scanner.end - scanner.at < 4 || whole.length - 1 >= 3 || whole.bytes[0] == '0')
        return false;
    return *scanner.at != '.' || scanner.end - scanner.at == 4 || !is_digit(scanner.at[4]);
}

enum fault number_parse(struct text text, struct decimal_mark decimal, struct number *number)
{
    struct scanner scanner = {text.bytes, text_end(text)};
    *number = (struct number){0};
    if (!text.length)
        return FAULT_NO_VALUE;
    struct numeral numeral = {.is_negative = take_minus(&scanner)};
    numeral.whole = take_digits(&scanner);
    numeral.fraction = (struct text){scanner.at, 0};
    numeral.whole_digits = (int64_t)numeral.whole.length;
    if (may_have_thousands(scanner, numeral.whole) && take_thousands(&scanner, decimal, &numeral))
        return FAULT_AMBIGUOUS_COMMA;
    if (!take_rest(&scanner, &numeral))
        return FAULT_NOT_A_NUMBER;
    if (decimal.is_given && numeral.evidence & (decimal.mark == '.' ? SHOWS_COMMA : SHOWS_POINT))
        return FAULT_OTHER_MARK;
    number->evidence = numeral.evidence || decimal.is_given ? numeral.evidence : SHOWS_NO_MARK;
    return evaluate(&numeral, number) ? FAULT_NONE : FAULT_TOO_MANY_DIGITS;
}

/* A point elsewhere does not make 1,234 a thousand: files that mix the two marks exist. */
char number_settle_mark(unsigned evidence)
{
    evidence &= SHOWS_POINT | SHOWS_COMMA | SHOWS_THOUSANDS_COMMA;
    if (evidence == SHOWS_COMMA)
        return ',';
    return evidence == (SHOWS_POINT | SHOWS_THOUSANDS_COMMA) ? '.' : 0;
}
