#include "text/markup/formula.h"

#include "base/utf8.h"

void tts_formula_space(const struct tts_formula *f)
{
    if (f->out->size && !tts_is_any(f->out->data[f->out->size - 1], "(^/"))
        tts_buffer_string(f->out, " ");
}

void tts_formula_add(const struct tts_formula *f, const char *text)
{
    if (*text && !tts_is_any(*text, "),."))
        tts_formula_space(f);
    tts_buffer_string(f->out, text);
}

void tts_formula_sign(const struct tts_formula *f, const char *sign)
{
    const char *said = tts_wording_sign(f->wording, sign);
    /* U+2061 to U+2064 are the invisible signs of a function, a product, a list and a sum. */
    if (tts_first_char(said) < 0x2061 || tts_first_char(said) > 0x2064)
        tts_formula_add(f, said);
}

void tts_formula_group(const struct tts_formula *f, const void *part)
{
    bool compound = f->kind_of(part) == TTS_PART_COMPOUND;
    tts_formula_add(f, compound ? "(" : "");
    f->write(f, part);
    tts_formula_add(f, compound ? ")" : "");
}

void tts_formula_fraction(const struct tts_formula *f, const void *above, const void *below)
{
    size_t begin = f->out->size;
    tts_formula_group(f, above);
    size_t stroke = f->out->size;
    tts_buffer_string(f->out, "/");
    tts_formula_group(f, below);
    if (f->out->failed)
        return;
    /* Prose reads a common fraction, such as 1/2, by its name, and any other stroke as "slash". */
    const char *text = f->out->data + begin + strspn(f->out->data + begin, " ");
    bool common = strlen(text) == 3 && *text >= '1' && *text < text[2] && tts_is_digit(text[2]);
    if ((common && !f->wording->power) || !f->wording->over)
        return;
    f->out->data[stroke] = ' ';
    tts_buffer_insert(f->out, stroke, f->wording->over);
    tts_buffer_insert(f->out, stroke, " ");
}

void tts_formula_root(const struct tts_formula *f, const void *index, const void *radicand)
{
    size_t begin = f->out->size;
    tts_formula_add(f, f->wording->root);
    size_t index_begin = f->out->size;
    tts_formula_group(f, index);
    const char *cube_root = "∛";
    if (strcmp(tts_buffer_text(f->out) + index_begin, " 3") == 0 &&
        tts_wording_sign(f->wording, cube_root) != cube_root) {
        tts_buffer_cut(f->out, begin);
        tts_formula_sign(f, cube_root);
    } else {
        tts_formula_add(f, f->wording->root_of);
    }
    tts_formula_group(f, radicand);
}

static void write_power(const struct tts_formula *f, const void *exponent)
{
    bool is_power = f->kind_of(exponent) != TTS_PART_OPERATOR; /* which a prime is not */
    if (is_power && f->wording->power)
        tts_formula_add(f, f->wording->power);
    else if (is_power)
        tts_buffer_string(f->out, "^");
    tts_formula_group(f, exponent);
}

/* Under and over a sum or an integral, scripts are its limits. */
void tts_formula_scripts(const struct tts_formula *f, const void *base, const void *below,
                         const void *above, bool stacked)
{
    bool limits = f->kind_of(base) == TTS_PART_OPERATOR && below;
    tts_formula_group(f, base);
    if (below) {
        const char *lower = limits || stacked ? f->wording->under : f->wording->sub;
        tts_formula_add(f, limits && above ? f->wording->from : lower);
        f->write(f, below);
    }
    if (above && (limits || stacked)) {
        tts_formula_add(f, limits ? f->wording->to : "");
        f->write(f, above);
    } else if (above) {
        write_power(f, above);
    }
    if (limits)
        tts_formula_add(f, f->wording->of);
}
