#include "jobs/wiki/wikitext/cleaner.h"

#include "jobs/wiki/wikitext/marks.h"
#include "jobs/wiki/wikitext/prose.h"
#include "jobs/wiki/wikitext/variants.h"

#include <stdlib.h>

void cleaner_set_language(struct cleaner *cleaner, struct text language, struct text users_rules)
{
    template_rules_free(&cleaner->rules);
    template_rules_add(&cleaner->rules, template_rules_built_in(), "templates.txt", language);
    template_rules_add(&cleaner->rules, users_rules, "--templates", language);
    cleaner->preprocessor.has_variants = variants_exist_in(language);
}

void cleaner_clean(struct cleaner *cleaner, const struct namespaces *namespaces, struct text title,
                   struct text page, struct buffer *output)
{
    holes_clear(&cleaner->holes);
    cleaner->preprocessor.holes = &cleaner->holes;
    cleaner->preprocessor.context = (struct template_context){&cleaner->rules, title};
    prose_extract(preprocess_page(&cleaner->preprocessor, page), namespaces, &cleaner->paragraph,
                  output, &cleaner->holes);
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
    template_rules_free(&cleaner->rules);
    holes_free(&cleaner->holes);
    preprocess_free(&cleaner->preprocessor);
    free(cleaner->paragraph.bytes);
}
