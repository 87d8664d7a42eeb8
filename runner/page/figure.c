#include "runner/page/figure.h"

#include "common/fail.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <time.h>

PRINTF_LIKE(1) static struct short_text short_format(const char *format, ...)
{
    struct short_text result;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

struct short_text as_count(double figure)
{
    if (figure < 1000)
        return short_format("%.0f", floor(figure));
    return short_format("%s,%03d", as_count(floor(figure / 1000)).text, (int)fmod(figure, 1000));
}

struct short_text as_size(double figure)
{
    return size_text((uint64_t)fmin(figure, 0x1p63));
}

struct short_text as_speed(double figure)
{
    return short_format("%s/s", as_size(figure).text);
}

struct short_text as_time(double figure)
{
    if (figure < 0.1)
        return short_format("%.0f ms", figure * 1000);
    if (figure >= 10 && figure < 60)
        return short_format("%.1f s", figure);
    return duration_text(fmin(figure, UINT32_MAX));
}

struct short_text as_percent(double figure)
{
    return short_format("%.0f%%", figure * 100);
}

struct short_text as_decimal(double figure)
{
    return short_format("%.1f", figure);
}

struct short_text as_date(double figure)
{
    struct short_text date = {""};
    time_t moment = (time_t)figure;
    struct tm fields;
    if (gmtime_r(&moment, &fields))
        strftime(date.text, sizeof date.text, "%Y-%m-%d %H:%M UTC", &fields);
    return date;
}

struct short_text change_text(double before, double after)
{
    double ratio = ratio_of(after, before);
    if (before <= 0 || fabs(ratio - 1) <= 0.005)
        return (struct short_text){""};
    if (ratio >= 2)
        return short_format("×%.*f", ratio < 10, ratio);
    return short_format("%s%.0f%%", ratio > 1 ? "+" : "−", fabs(ratio - 1) * 100);
}

double ratio_of(double part, double whole)
{
    return whole > 1e-9 ? part / whole : 0;
}
