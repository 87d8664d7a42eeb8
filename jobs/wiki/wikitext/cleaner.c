#include "jobs/wiki/wikitext/cleaner.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/prose.h"

#include <stdlib.h>

void cleaner_clean(struct cleaner *cleaner, const struct namespaces *namespaces, struct text page,
                   struct buffer *output)
{
    prose_extract(preprocess_page(&cleaner->preprocessor, page), namespaces, &cleaner->paragraph,
                  output);
}

bool cleaner_is_redirect(struct text page)
{
    static struct name_list keywords = {
        .names = "redirect|weiterleitung|redirection|redirección|redireccion|rinvia|doorverwijzing|"
                 "redirecionamento|patrz|przekieruj|přesměruj|omdirigering|ohjaus|átirányítás|"
                 "yönlendirme|alih|đổi|перенаправление|перенапр|перенаправлення|пренасочване|виж|"
                 "преусмери|ανακατευθυνση|転送|リダイレクト|重定向|넘겨주기|تحويل|تغییرمسیر|הפניה"};
    const char *start = trim_blanks(page).bytes;
    if (*start != '#')
        return false;
    const char *keyword_end = start + strcspn(start, ":[");
    const char *link = keyword_end + strspn(keyword_end, ": \t\n");
    return starts_with(link, "[[") &&
           name_list_holds(&keywords, text_between(start + 1, keyword_end));
}

void cleaner_free(struct cleaner *cleaner)
{
    preprocess_free(&cleaner->preprocessor);
    free(cleaner->paragraph.bytes);
}
