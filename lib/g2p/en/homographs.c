/* Chooses among the readings of English words that are spelt alike. A reading's score is the sum of
 * a small network's scores for its part of speech and for the reading itself, and of learnt weights
 * for the words around it. Fixed rules override the score in a few cases. */
#include "g2p/en/english.h"

#include <stdlib.h>

#include "base/utf8.h"

alignas(TTS_NET_ALIGNMENT) static const unsigned char network_file[] = {
#embed "english/homographs.net"
};

static const struct reading {
    const char *word, *label;
    /* The part of speech: a letter of `parts`; 'a' for a word that is used like a noun but has no
     * plural; or '-' if the syntax does not distinguish this reading. */
    char part;
    const char *sounds, *american; /* in espeak-ng's notation; the second where it differs */
} readings[] = {
#include "g2p/en/homographs.def"
};

static const struct collocation {
    const char *word, *label;
    const char *before, *after; /* lists of words */
} collocations[] = {
#include "g2p/en/collocations.def"
};

static const char parts[] = "nvdsz"; /* noun or adjective, verb, past, plural, verb in -s */
enum { NPARTS = sizeof parts - 1, NREADINGS = TTS_COUNT(readings) };
enum { NEAR = 4, FAR = 10 }; /* words on each side that the network sees, and that the clues see */
enum { BUCKETS = 1 << 14, CLUES = 1 << 16, WIDTH = 24, INPUTS = (2 * NEAR + 1) * WIDTH };
enum { CONTEXT_BYTES = 400 }; /* bytes searched on each side, to bound the time */

struct net {
    const struct tts_net *file;
    /* [BUCKETS][WIDTH] and [CLUES]. Few of their values are needed, so they are read in place. */
    const struct tts_tensor *embedding, *clues;
    struct tts_linear hidden, parts, readings;
};

struct state {
    const struct net *net;
    struct tts_nn *nn;
    float input[TTS_PADDED(INPUTS)], of_parts[TTS_PANEL], of_readings[TTS_PADDED(NREADINGS)];
};

/* A run of letters and digits. Past the ends of the line they are empty. */
struct token {
    const char *begin, *end;
};

static const struct tts_tensor *bind_in_place(struct tts_weights *w, const char *name, size_t count)
{
    const struct tts_tensor *tensor = tts_net_find(w->net, name);
    tts_weights_require(w, tensor && tts_tensor_count(tensor) == count, name);
    return tensor;
}

static void bind(void *model, struct tts_weights *w)
{
    struct net *h = model;
    h->file = w->net;
    size_t width = tts_weights_size(w, "hidden", ".bias", 0);
    h->embedding = bind_in_place(w, "embedding.weight", (size_t)BUCKETS * WIDTH);
    h->clues = bind_in_place(w, "clues", CLUES);
    tts_linear_bind(&h->hidden, w, "",
                    (struct tts_linear_spec){"hidden", .nin = INPUTS, .nout = width});
    tts_linear_bind(&h->parts, w, "",
                    (struct tts_linear_spec){"parts", .nin = width, .nout = NPARTS});
    tts_linear_bind(&h->readings, w, "",
                    (struct tts_linear_spec){"readings", .nin = width, .nout = NREADINGS});
}

static void *new_state(const void *net, struct tts_nn *nn)
{
    struct state *s = tts_nn_alloc(nn, sizeof *s);
    if (s)
        *s = (struct state){net, .nn = nn};
    return s;
}

/* Fills tokens[-FAR] to tokens[FAR] with the words around tokens[0]. */
static void find_context(struct token *tokens, const struct tts_line *line)
{
    const char *first = tokens->begin - TTS_MIN(tokens->begin - line->text, CONTEXT_BYTES),
               *at = tokens->begin;
    for (int i = -1; i >= -FAR; i--) {
        while (at > first && tts_word_ends(tts_utf8_back(at)))
            at = tts_utf8_back(at);
        tokens[i].end = at;
        while (at > first && !tts_word_ends(tts_utf8_back(at)))
            at = tts_utf8_back(at);
        tokens[i].begin = at;
    }
    const char *last = tokens->end + TTS_MIN(line->text_end - tokens->end, CONTEXT_BYTES);
    at = tokens->end;
    for (int i = 1; i <= FAR; i++) {
        while (at < last && tts_word_ends(at))
            tts_utf8_next(&at);
        tokens[i].begin = at;
        while (at < last && !tts_word_ends(at))
            tts_utf8_next(&at);
        tokens[i].end = at;
    }
}

/* FNV-1a, over code points in lower case. */
static uint32_t hash(uint32_t kind, const char *at, const char *end)
{
    uint32_t state = (2166136261u ^ kind) * 16777619u;
    while (at < end)
        state = (state ^ (uint32_t)utf8proc_tolower(tts_utf8_next(&at))) * 16777619u;
    return state >> 8;
}

/* Returns where the token's last `count` letters begin. */
static const char *ending(struct token token, size_t count)
{
    while (count-- && token.end > token.begin)
        token.end = tts_utf8_back(token.end);
    return token.end;
}

/* Writes the token's case (lower, upper or capitalized), and the character that follows the token.
 * Returns the size of that string. */
static size_t shape_of(char shape[8], struct token token, const struct tts_line *line)
{
    const char *at = token.begin;
    shape[0] = 'l';
    if (tts_is_upper(tts_utf8_next(&at)))
        shape[0] = at < token.end && tts_is_upper(tts_first_char(at)) ? 'u' : 'c';
    int32_t after = token.end < line->text_end ? tts_first_char(token.end) : '.';
    return token.begin < token.end ? 1 + (size_t)utf8proc_encode_char(after, (uint8_t *)shape + 1)
                                   : 0;
}

static void run(struct state *h, const struct token *tokens, const struct tts_line *line)
{
    struct tts_nn *nn = h->nn;
    memset(h->input, 0, sizeof h->input);
    for (int i = -NEAR; i <= NEAR; i++) {
        char shape[8] = "";
        struct token word = i ? tokens[i] : (struct token){tokens->end, tokens->end};
        uint32_t rows[] = {hash(0, word.begin, word.end), hash(1, ending(word, 3), word.end),
                           hash(2, ending(word, 2), word.end),
                           hash(3, shape, shape + shape_of(shape, tokens[i], line))};
        for (size_t j = 0; j < TTS_COUNT(rows); j++) {
            float row[WIDTH];
            tts_tensor_read(h->net->file, h->net->embedding, (size_t)(rows[j] % BUCKETS) * WIDTH,
                            WIDTH, row);
            tts_add_rows(h->input + (size_t)(i + NEAR) * WIDTH, 0, row, 0, 1, WIDTH);
        }
    }
    tts_linear_run(nn, &h->net->hidden, nn->hidden, h->input, 0, 1, TTS_STORE_RELU);
    tts_linear_run(nn, &h->net->parts, h->of_parts, nn->hidden, 0, 1, TTS_STORE);
    tts_linear_run(nn, &h->net->readings, h->of_readings, nn->hidden, 0, 1, TTS_STORE);
}

static float part_score(const struct state *h, char part)
{
    const char *found = strchr(parts, part == 'a' ? 'n' : part);
    float mean = 0;
    for (size_t i = 0; i < NPARTS; i++)
        mean += h->of_parts[i] / NPARTS;
    return found ? h->of_parts[found - parts] - mean : 0;
}

/* The learnt weight of one hashed feature for one reading. */
static float clue(const struct state *h, uint32_t row, uint32_t hashed)
{
    float weight;
    tts_tensor_read(h->net->file, h->net->clues, (hashed + 40503 * row) % CLUES, 1, &weight);
    return weight;
}

static float score(const struct state *h, const struct reading *reading, const struct token *tokens,
                   const struct tts_line *line)
{
    uint32_t row = (uint32_t)(reading - readings);
    char shape[8] = "";
    shape_of(shape, *tokens, line);
    uint32_t beside[] = {hash(5, tokens[-1].begin, tokens[-1].end),
                         hash(6, tokens[1].begin, tokens[1].end), hash(7, shape, shape + 1)};
    float sum = part_score(h, reading->part) + h->of_readings[row];
    for (size_t i = 0; i < TTS_COUNT(beside); i++)
        sum += clue(h, row, beside[i]);
    for (int i = -FAR; i <= FAR; i++)
        if (i && ending(tokens[i], 3) > tokens[i].begin)
            sum += clue(h, row, hash(4, tokens[i].begin, tokens[i].end));
    return sum;
}

static bool is_one_of(struct token token, const char *list)
{
    return token.begin < token.end && tts_word_in(token.begin, list);
}

/* Whether a word of the list is in the same sentence. */
static bool mentions(const struct token *tokens, const char *list)
{
    for (int step = -1; step <= 1; step += 2)
        for (int i = step; abs(i) <= FAR && tokens[i].begin < tokens[i].end &&
                           !tts_is_any(*tokens[TTS_MIN(i, i - step)].end, ".!?");
             i += step)
            if (is_one_of(tokens[i], list))
                return true;
    return false;
}

/* The network was trained on Wikipedia, where "read" is seldom in a command, a question or a habit,
 * so rules decide those cases. Returns 'v' for the present, 'd' for the past, or 0 if unsure. */
static char part_of_read(const struct token *tokens)
{
    int at = -1;
    while (at > -4 &&
           is_one_of(tokens[at], " all already also always even ever just never not often only "
                                 "rarely really seldom sometimes still t usually "))
        at--;
    struct token before = tokens[at];
    bool opens = before.begin == before.end || tts_is_any(*before.end, ".!?:;");
    if (opens)
        return is_one_of(tokens[1], " by in as ") ? 0 : 'v';
    if (is_one_of(before, " can cannot could couldn did didn do does doesn don ll may might must "
                          "please shall should shouldn to will won would wouldn "))
        return 'v';
    if (is_one_of(before, " been had hadn has hasn have haven having ve was were "))
        return 'd';
    if (!is_one_of(before, " he i it she they we you people children "))
        return 0;
    if (is_one_of(tokens[at - 1], " can could did do does may must shall should will would t "))
        return is_one_of(tokens[at - 2], " hadn hasn haven ") ? 'd' : 'v';
    if (is_one_of(before, " he it she ") || is_one_of(tokens[at - 1], " had has have "))
        return 'd';
    if (mentions(tokens, " ago already earlier just last once recently yesterday was were had did "
                         "said went thought "))
        return 'd';
    return is_one_of(before, " you people ") ||
                   mentions(tokens, " always daily every if nowadays now often rarely seldom "
                                    "sometimes usually weekly whenever am is are ")
               ? 'v'
               : 0;
}

static bool in_collocation(const struct reading *reading, const struct token *tokens)
{
    for (const struct collocation *c = collocations; c < collocations + TTS_COUNT(collocations);
         c++)
        if (strcmp(c->word, reading->word) == 0 && strcmp(c->label, reading->label) == 0)
            return (tokens[-1].end + 1 == tokens->begin && is_one_of(tokens[-1], c->before)) ||
                   (tokens->end + 1 == tokens[1].begin && is_one_of(tokens[1], c->after));
    return false;
}

/* The first of a word's readings; or null. */
static const struct reading *find(const char *word, size_t size)
{
    char key[16] = "";
    for (size_t i = 0; i < size && size < sizeof key; i++)
        key[i] = (char)(word[i] | 0x20);
    size_t low = 0;
    for (size_t high = NREADINGS; low < high;) {
        size_t middle = (low + high) / 2;
        if (strcmp(readings[middle].word, key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low < NREADINGS && strcmp(readings[low].word, key) == 0 ? &readings[low] : nullptr;
}

/* Returns the best reading. `with_s` means that an s was taken off the word, which is then a plural
 * or a verb; the result is null if no reading could be either. */
static const struct reading *choose(struct state *h, const struct reading *first, bool with_s,
                                    const struct token *tokens, const struct tts_line *line)
{
    char required = (char)(!with_s && strcmp(first->word, "read") == 0 ? part_of_read(tokens) : 0);
    const struct reading *best = nullptr;
    float best_score = 0;
    run(h, tokens, line);
    for (const struct reading *r = first;
         r < readings + NREADINGS && strcmp(r->word, first->word) == 0; r++) {
        if (!with_s && in_collocation(r, tokens))
            return r;
        if ((required && r->part != required) || (with_s && r->part != 'n' && r->part != 'v'))
            continue;
        float own = with_s ? part_score(h, r->part == 'n' ? 's' : 'z') : score(h, r, tokens, line);
        if (!best || own > best_score) {
            best = r;
            best_score = own;
        }
    }
    return best;
}

enum tts_status tts_homograph_read(struct tts_clause *clause, struct tts_stage *stage,
                                   const struct tts_line *line, const char *word, const char *end,
                                   struct tts_buffer *out)
{
    struct token all[2 * FAR + 1], *tokens = all + FAR;
    bool possessive = end - word > 2 && end[-2] == '\'';
    *tokens = (struct token){word, possessive ? end - 2 : end};
    size_t size = (size_t)(tokens->end - word);
    const struct reading *reading = find(word, size);
    bool with_s = !reading && !possessive && (end[-1] | 0x20) == 's';
    if (with_s)
        reading = find(word, size - 1);
    static const struct tts_architecture architecture = {"homographs", sizeof(struct net), bind,
                                                         new_state};
    if (reading && !clause->homographs)
        TTS_TRY(tts_built_in_get(&clause->homographs, &architecture, network_file, stage->setup,
                                 &stage->error));
    if (reading) {
        find_context(tokens, line);
        reading = choose(clause->homographs->state, reading, with_s, tokens, line);
    }
    if (reading) {
        bool american = tts_english_is_american(clause->accent) && reading->american;
        tts_english_add_sounds(out, american ? reading->american : reading->sounds,
                               with_s || possessive);
    }
    return TTS_OK;
}
