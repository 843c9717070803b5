/* A question rises if it can be answered by yes or no. It falls if it asks who, what or how, or if
 * it offers a choice. */
#include "acoustic/en/questions.h"

#include "base/utf8.h"

/* A contraction is matched by the letters before its apostrophe. */
static const char auxiliaries[] =
    " ain am are aren can cannot could couldn did didn do does doesn don had hadn has hasn have "
    "haven is isn may might mightn must mustn need needn ought shall shan should shouldn was wasn "
    "were weren will won would wouldn ";
static const char question_words[] =
    " how what whatever when whence where wherefore which whither who whom whose why ";
/* These may come first in a question of either kind. */
static const char conjunctions[] = " ah and but hey now oh ok okay or please so then well yet ";
/* These may come before a question word. */
static const char qualifiers[] =
    " about after at by during exactly for from in into just of on roughly since through till to "
    "under until upon with ";
static const char subjects[] = " he i it she that the there they this we you ";

struct words {
    const struct tts_written_word *at, *end;
};

static bool begins_with(struct words words, const char *list)
{
    return words.at < words.end && tts_word_in(words.at->spelling, list);
}

static bool take(struct words *words, const char *list)
{
    if (!begins_with(*words, list))
        return false;
    words->at++;
    return true;
}

static struct words take_clause(struct words *rest)
{
    struct words clause = {rest->at, rest->at + 1};
    while (clause.end < rest->end && !clause.end->opens_clause)
        clause.end++;
    rest->at = clause.end;
    return clause;
}

/* In "when you come, will you call?", a subject follows the question word, which asks nothing. */
static bool asks_for_content(struct words clause, bool is_last)
{
    while (take(&clause, qualifiers))
        ;
    if (!begins_with(clause, question_words))
        return false;
    const char *word = clause.at++->spelling;
    /* An apostrophe joins a verb to it, as in "what's". */
    bool has_verb = strcspn(word, "'’") < strcspn(word, " ");
    return is_last || has_verb || !begins_with(clause, subjects);
}

/* As "tea or coffee" and "or not" do, near the end. But "any brothers or sisters" and "a day or
 * two" leave nothing to choose. */
static bool offers_choice(struct words words)
{
    enum { LAST_OPTION_MAX = 3 }; /* words */
    bool found = false;
    for (const struct tts_written_word *first = words.at; words.at < words.end; words.at++) {
        if (begins_with(words, " any anybody anyone anything either ever "))
            return false;
        if (words.at == first || !begins_with(words, " or "))
            continue;
        struct words option = {words.at + 1, words.end};
        if (words.at->opens_clause || option.end - option.at <= LAST_OPTION_MAX)
            found = !begins_with(option, " less more so something somewhere two ");
    }
    return found;
}

bool tts_english_question_rises(const struct tts_written_word *words, size_t count)
{
    struct words all = {words, words + count};
    for (struct words rest = all; rest.at < rest.end;) {
        struct words clause = take_clause(&rest);
        while (take(&clause, conjunctions))
            ;
        if (asks_for_content(clause, rest.at == rest.end))
            return false;
        if (begins_with(clause, auxiliaries))
            break;
    }
    /* One that has the form of a statement is a question only through its rise. */
    return !offers_choice(all);
}
