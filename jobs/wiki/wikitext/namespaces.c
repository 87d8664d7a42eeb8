#include "jobs/wiki/wikitext/namespaces.h"

#include "jobs/wiki/wikitext/marks.h"

enum {
    KEY_MEDIA = -2,
    KEY_FILE = 6,
    KEY_CATEGORY = 14,
};

/* A siteinfo lists no aliases, and pages get pasted under another wiki's siteinfo, so the file and
 * category names of the larger Wikipedias count everywhere. */
static const char *const BUILT_IN[] = {
    [PREFIX_LANGUAGE] =
        "aa|ab|ace|ady|af|ak|als|alt|am|ami|an|ang|anp|ar|arc|ary|arz|as|ast|atj|av|avk|awa|ay|az|"
        "azb|ba|ban|bar|bat-smg|bcl|be|be-tarask|be-x-old|bg|bh|bi|bjn|blk|bm|bn|bo|bpy|br|bs|bug|"
        "bxr|ca|cbk-zam|cdo|ce|ceb|ch|cho|chr|chy|ckb|co|cr|crh|cs|csb|cu|cv|cy|da|dag|de|din|diq|"
        "dsb|dty|dv|dz|ee|el|eml|en|eo|es|et|eu|ext|fa|ff|fi|fiu-vro|fj|fo|fr|frp|frr|fur|fy|ga|"
        "gag|gan|gcr|gd|gl|glk|gn|gom|gor|got|gsw|gu|guw|gv|ha|hak|haw|he|hi|hif|ho|hr|hsb|ht|hu|"
        "hy|hyw|hz|ia|id|ie|ig|ii|ik|ilo|inh|io|is|it|iu|ja|jam|jbo|jv|ka|kaa|kab|kbd|kbp|kcg|kg|"
        "ki|kj|kk|kl|km|kn|ko|koi|kr|krc|ks|ksh|ku|kv|kw|ky|la|lad|lb|lbe|lez|lfn|lg|li|lij|lld|"
        "lmo|ln|lo|lrc|lt|ltg|lv|lzh|mad|mai|map-bms|mdf|mg|mh|mhr|mi|min|mk|ml|mn|mni|mnw|mo|mr|"
        "mrj|ms|mt|mus|mwl|my|myv|mzn|na|nah|nan|nap|nb|nds|nds-nl|ne|new|ng|nia|nl|nn|no|nov|nqo|"
        "nrm|nso|nv|ny|oc|olo|om|or|os|pa|pag|pam|pap|pcd|pcm|pdc|pfl|pi|pih|pl|pms|pnb|pnt|ps|pt|"
        "pwn|qu|rm|rmy|rn|ro|roa-rup|roa-tara|ru|rue|rup|rw|sa|sah|sat|sc|scn|sco|sd|se|sg|sgs|sh|"
        "shi|shn|si|simple|sk|skr|sl|sm|smn|sn|so|sq|sr|srn|ss|st|stq|su|sv|sw|szl|szy|ta|tay|tcy|"
        "te|tet|tg|th|ti|tk|tl|tlh|tn|to|tpi|tr|trv|ts|tt|tum|tw|ty|tyv|udm|ug|uk|ur|uz|ve|vec|vep|"
        "vi|vls|vo|vro|wa|war|wo|wuu|xal|xh|xmf|yi|yo|yue|za|zea|zh|zh-classical|zh-cn|zh-min-nan|"
        "zh-tw|zh-yue|zu|ann|bbc|bdr|bew|btm|dga|dtp|fat|fon|gpe|gur|iba|igl|kge|knc|kus|mos|nr|"
        "nup|rki|rsk|syl|tdd|tig|tok|zgh",
    [PREFIX_SISTER_PROJECT] = "w|wikt|wiktionary|wikisource|wikiquote|wikibooks|wikinews|"
                              "wikiversity|wikivoyage|voy|wikispecies|wikidata|commons",
    [PREFIX_FILE] =
        "file|image|datei|bild|fichier|archivo|imagen|immagine|ficheiro|arquivo|imagem|"
        "bestand|afbeelding|plik|grafika|soubor|tiedosto|fájl|fitxer|dosya|berkas|файл|"
        "изображение|зображення|картинка|датотека|αρχείο|ファイル|画像|文件|檔案|图像|圖像|"
        "파일|그림|ملف|صورة|پرونده|קובץ|תמונה",
    [PREFIX_MEDIA] = "media",
    [PREFIX_CATEGORY] =
        "category|kategorie|catégorie|categoría|categoria|categorie|kategoria|"
        "kategori|kategória|kategorija|kategorio|kategooria|luokka|thể loại|"
        "категория|категорія|категорија|κατηγορία|カテゴリ|分类|分類|분류|تصنيف|رده|"
        "קטגוריה|श्रेणी|หมวดหมู่",
    [PREFIX_OTHER_NAMESPACE] = "special|talk|user|user talk|project|project talk|wikipedia|"
                               "wikipedia talk|wp|wt|file talk|image talk|mediawiki|mediawiki talk|"
                               "template|template talk|help|help talk|category talk|benutzerin|"
                               "benutzerin diskussion|utilisatrice|usuaria|участница",
};

void namespaces_declare(struct namespaces *namespaces, long key, struct text name)
{
    name_table_add(&namespaces->declared, name,
                   key == KEY_FILE       ? PREFIX_FILE
                   : key == KEY_MEDIA    ? PREFIX_MEDIA
                   : key == KEY_CATEGORY ? PREFIX_CATEGORY
                                         : PREFIX_OTHER_NAMESPACE);
}

enum prefix_kind namespaces_classify(const struct namespaces *namespaces, struct text prefix)
{
    static struct name_table built_in;
    if (!built_in.count)
        for (unsigned kind = PREFIX_LANGUAGE; kind < LENGTH_OF(BUILT_IN); kind++)
            name_table_add_all(&built_in, BUILT_IN[kind], kind);
    enum prefix_kind kind = name_table_find(&built_in, prefix);
    if (kind >= PREFIX_FILE)
        return kind;
    enum prefix_kind declared = name_table_find(&namespaces->declared, prefix);
    return declared ? declared : kind;
}

bool namespaces_is_article(const struct namespaces *namespaces, struct text title)
{
    /* Most Wikipedias have these. A siteinfo says whether this one does. */
    static struct name_list usual = {.names = "portal|portal talk|draft|draft talk|module|"
                                              "module talk|timedtext|timedtext talk"};
    const char *colon = memchr(title.bytes, ':', title.length);
    if (!colon)
        return true;
    struct text prefix = text_between(title.bytes, colon);
    return namespaces_classify(namespaces, prefix) < PREFIX_FILE &&
           (namespaces->declared.count > 0 || !name_list_holds(&usual, prefix));
}

void namespaces_free(struct namespaces *namespaces)
{
    name_table_free(&namespaces->declared);
}
