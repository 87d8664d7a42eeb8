#include "lib/text/languages.h"

/* A model answers by the rules that built it, so once these rows are released, a change to them
 * belongs to a new version of the rules. */

const struct language spillgram_any_language = {
    .titles = "mr mrs dr prof vs cf e.g i.e Ms Mme Mlle",
    .abbreviations = "St Mt Jr Sr",
};

static const struct language languages[] = {
    {"en eng",
     .titles = "viz v Mx Messrs Drs Rev Revd Fr Msgr Hon Rt Pres Gov Sen Rep Gen Col Maj Capt Cpt "
               "Lt Lieut Sgt Cpl Pvt Adm Cmdr Cdr Brig Supt Det Insp Atty Amb Sra",
     .abbreviations = "a.m p.m ph.d Ste Ft Ave Blvd Rd Inc Co Corp Ltd Bros Dept Univ Esq",
     .opening_words = "A After All Also Although An And Are As At Because Before Both But By Did "
                      "During For From Her Here His How However I If In Is It Its Let Many Most My "
                      "No Not Now On Other Our She He Since So Some That The Their Then There "
                      "These They This Those We What When Where While Who Why With Yes You Your",
     .before_numbers = "No Nos Art Sec Op p pp vol vols fig figs ch c ca approx est b d r fl jan "
                       "feb Mar apr jun jul aug sep sept oct nov dec"},
    {"af afr", .titles = "mnr mev mej ds bv", .elisions = "'n 't 'k"},
    {"az aze", .has_dotless_i = true},
    {"be uk bel ukr", .titles = "вул просп ім св проф акад див напр т.зв", .abbreviations = "м с о",
     .opening_words = "Але Він Вона Вони Ми Це Я", .before_numbers = "с ст",
     .replacements = {{U'ʼ', '\''}}, .has_stress_marks = true},
    {"bg bul", .titles = "ул бул гр св проф напр т.е", .has_stress_marks = true},
    {"bn hi mr ne ben hin mar nep", .titles = "डॉ डा प्रो ডা ড", .replacements = {{'|', U'।'}}},
    {"ca cat", .titles = "sr sra srta dra av", .before_numbers = "núm pàg p art"},
    {"cs sk ces slk", .titles = "ing mgr mudr judr doc sv např napr tzv tj resp",
     .before_numbers = "č str", .has_ordinal_stops = true},
    {"da nb nn no dan nob nno nor", .titles = "hr f.eks bl.a dvs ca jf",
     .before_numbers = "nr kl kr s", .has_ordinal_stops = true},
    {"de deu", .titles = "hr fr hl bzw ca vgl sog ggf evtl inkl geb z z.b d d.h u u.a v dipl ing",
     .abbreviations = "str",
     .opening_words = "Aber Als Am Auch Da Danach Dann Das Der Die Diese Doch Du Ein Eine Er Es "
                      "Ich Im In Sie Und Was Wie Wir",
     .before_numbers = "nr abs Art bd tel", .has_ordinal_stops = true},
    {"el ell", .titles = "κ δρ αγ π.χ δηλ βλ", .before_numbers = "αρ σελ",
     .elisions =
         "απ' γι' σ' μ' τ' ν' θ' δι' κατ' μετ' παρ' επ' υπ' αντ' αφ' εφ' υφ' καθ' μεσ' μέσ' "
         "στ' ουτ' ούτ' όλ' είν' έν' άσ' πάρ' δώσ' φέρ' κόψ' εξ' αλλ' εδ' όσ'",
     .replacements = {{';', '?'}, {0x037e, '?'}, {0x0384, '\''}, {0x1fbd, '\''}}},
    {"es spa", .titles = "sr sra srta sres dra lic ing dña av avda sta sto ej",
     .abbreviations = "ud uds ee uu",
     .opening_words = "El En Es Esta Este La Las Los No Pero Se Un",
     .before_numbers = "núm pág p art"},
    {"fa fas", .replacements = {{0x064a, 0x06cc}, {0x0643, 0x06a9}}}, /* Arabic yeh and kaf */
    {"fi fin", .titles = "esim mm ns ks", .before_numbers = "n s", .has_ordinal_stops = true},
    {"fr fra", .titles = "MM Mgr Pr Ste av apr bd ex",
     .opening_words = "Ce Cette Dans Elle Elles En Il Ils Je Les Mais Nous On Un Une Vous",
     .before_numbers = "p pp art vol env chap"},
    {"hu hun", .titles = "id ifj özv pl kb ún ill", .has_ordinal_stops = true},
    {"hy hye", .replacements = {{':', U'։'}}},
    {"it ita", .titles = "sig sigg dott avv ing arch geom rag on es",
     .before_numbers = "n p pag art",
     .elisions = "po' mo' be' to' da' di' fa' sta' va' ca' de' ne' pie'"},
    {"ja zh yue th km lo my jpn zho tha khm lao mya cmn", .is_unspaced = true},
    {"nl nld", .titles = "dhr mevr mw drs ir ing bijv o.a d.w.z", .before_numbers = "nr blz ca",
     .elisions = "'n 's 't 'k 'm 'r 'ns"},
    {"pl pol", .titles = "mgr inż hab ks św ul al im np tzw tj m.in gen",
     .before_numbers = "ok godz s", .has_ordinal_stops = true},
    {"pt por", .titles = "sr sra srta dra profa eng av sta sto exmo",
     .before_numbers = "p pág art"},
    {"ro ron", .titles = "dl dna str sf ing", .before_numbers = "nr art",
     .replacements = {{U'ş', U'ș'}, {U'ţ', U'ț'}, {U'Ş', U'Ș'}, {U'Ţ', U'Ț'}}},
    {"ru rus", .titles = "ул просп св проф акад тов напр т.е т.к т.н", .abbreviations = "г с о",
     .opening_words = "А В Его Мы На Но Он Она Они По После Это Я",
     .before_numbers = "д кв с стр ст рис", .has_stress_marks = true},
    {"sv swe", .titles = "t.ex bl.a dvs s.k", .before_numbers = "nr kl s"},
    {"tr tur", .titles = "doç yrd sn av op hz alb örn bkz", .before_numbers = "no s",
     .has_dotless_i = true, .has_ordinal_stops = true},
};

bool spillgram_list_has(const char *list, const char *entry)
{
    size_t length = strlen(entry);
    if (!list || !length)
        return false;
    for (const char *at = list; (at = strstr(at, entry)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

const struct language *spillgram_language_of(const char *locale)
{
    for (size_t i = 0; i < LENGTH_OF(languages); i++)
        if (!*locale || spillgram_list_has(languages[i].locales, locale))
            return &languages[i];
    return &spillgram_any_language;
}
