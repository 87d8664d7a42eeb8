/* The page's CSS. It follows the browser's light or dark theme, and has one column when narrow. */
#ifndef RUNNER_PAGE_STYLE_H
#define RUNNER_PAGE_STYLE_H

extern const char page_style[];

#endif
