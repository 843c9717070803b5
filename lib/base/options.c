#include "base/options.h"

#include <string.h>

static_assert(sizeof(void *) != 8 || sizeof(struct tts_options) == 256,
              "built programs hold this many bytes, so a new field comes out of `reserved`");

#define TEXT (FOR_NORMALIZE | FOR_SAY)
#define PROSE (TEXT | FOR_BOOK)
#define FRAMES (FOR_ACOUSTIC | FOR_SAY | FOR_BOOK)
#define SOUND (FOR_VOCODE | FOR_SAY | FOR_BOOK)
#define NETWORKS (FRAMES | FOR_VOCODE)
#define AT(field) .offset = offsetof(struct tts_options, field)

const struct tts_option tts_option_table[] = {
    // clang-format off
    {"voice", 'v', TTS_STRING, AT(voice), TTS_ON_SPEECH, FOR_NORMALIZE | FOR_G2P | NETWORKS | FOR_SERVE,
     "VOICE", "a voice's name, its file, or a language such as de"},
    {"language", 0, TTS_STRING, AT(language), TTS_ON_SPEECH, PROSE | FOR_G2P,
     "TAG", "such as en-GB; it chooses the voice, unless one is named"},
    {"encoding", 0, TTS_STRING, AT(encoding), TTS_ON_SPEECH, PROSE,
     "NAME", "of the text, if it is not UTF-8"},
    {"lines", 0, TTS_FLAG, AT(lines), TTS_ON_SPEECH, TEXT, nullptr, "take each line as one utterance"},
    {"ssml", 0, TTS_FLAG, AT(ssml), TTS_ON_SPEECH, TEXT, nullptr, "the text is SSML"},
    {"markdown", 0, TTS_FLAG, AT(markdown), TTS_ON_SPEECH, TEXT,
     nullptr, "skip code, and read tables by row; as for a .md file"},
    {"punctuation", 0, TTS_CHOICE, AT(punctuation), TTS_ON_SPEECH, PROSE,
     "LEVEL", "none, some, most or all", "punctuation level", 0, TTS_PUNCTUATION_ALL},
    {"spell", 0, TTS_FLAG, AT(spell), TTS_ON_SPEECH, TEXT, nullptr, "say the name of each character"},
    {"capitals", 0, TTS_FLAG, AT(capitals), TTS_ON_SPEECH, TEXT,
     nullptr, "say which words begin with a capital"},
    {"lexicon", 0, TTS_STRING, AT(lexicon), TTS_ON_SPEECH, PROSE | FOR_G2P | FOR_SERVE,
     "FILE", "pronunciations, in place of your own file"},
    {"inline-ipa", 0, TTS_FLAG, AT(inline_ipa), TTS_ON_SPEECH, PROSE | FOR_G2P,
     nullptr, "take [[ IPA ]] as sounds"},
    {"engine", 0, TTS_CHOICE, AT(engine), TTS_ON_SPEECH, FOR_G2P | FOR_SAY | FOR_BOOK,
     "NAME", "espeak or cnn", "G2P engine", 0, TTS_G2P_CNN},
    {"model", 0, TTS_STRING, AT(model), TTS_ON_SOUND, FRAMES,
     "NAME", "fastspeech (the default) or transformer"},
    {"vocoder", 0, TTS_STRING, AT(vocoder), TTS_ON_SOUND, SOUND,
     "NAME", "source-filter (the default), melgan, wavernn, wavernn-small or griffin-lim"},
    {"speaker", 0, TTS_STRING, AT(speaker), TTS_ON_SOUND, FRAMES,
     "NAME", "one of the voice's speakers, or its number"},
    {"speed", 0, TTS_REAL, AT(speed), TTS_ON_SOUND, FRAMES | FOR_SERVE,
     "FACTOR", "0.25 to 6 (1)", "speed", TTS_MIN_SPEED, TTS_MAX_SPEED},
    {"rate", 'r', TTS_REAL, AT(words_per_minute), TTS_ON_SOUND, FRAMES,
     "WPM", "the speed, in words a minute", "rate in words a minute", 1, 100000},
    {"pitch", 0, TTS_REAL, AT(pitch_semitones), TTS_ON_SOUND, FRAMES | FOR_SERVE,
     "SEMITONES", "-12 to 12 (0)", "pitch", -12, 12},
    {"sentence-pause", 0, TTS_REAL, AT(sentence_pause_s), TTS_ON_SOUND, SOUND | FOR_SERVE,
     "SECONDS", "0 to 60 (0.3)", "sentence pause", 0, TTS_MAX_PAUSE_S},
    {"noise", 0, TTS_REAL, AT(noise), TTS_ON_SOUND, FRAMES,
     "SCALE", "variety of sound, in a Piper voice", "noise", 0, 10},
    {"duration-noise", 0, TTS_REAL, AT(duration_noise), TTS_ON_SOUND, FRAMES,
     "SCALE", "variety of rhythm, in a Piper voice", "duration noise", 0, 10},
    {"volume", 0, TTS_REAL, AT(volume), TTS_ON_SOUND, SOUND | FOR_SERVE,
     "FACTOR", "0 to 10 (1)", "volume", 0, TTS_MAX_VOLUME},
    {"sample-rate", 0, TTS_WHOLE, AT(rate_hz), TTS_ON_SOUND, SOUND,
     "HZ", "8000 to 192000 (the voice's)", "sample rate", 8000, 192000},
    {"seed", 0, TTS_WHOLE, AT(seed), TTS_ON_SOUND, NETWORKS, "N", "of the noise (0)"},
    {"precision", 0, TTS_CHOICE, AT(precision), TTS_ON_SOUND, NETWORKS,
     "NAME", "int8 or float", "precision", 0, TTS_PRECISION_FLOAT},
    {"threads", 0, TTS_WHOLE, AT(threads), TTS_NO_EFFECT, NETWORKS | FOR_SERVE,
     "N", "1 to 256 (one for each CPU)", "number of threads", 1, TTS_MAX_THREADS},

    /* Only programs that embed the library set these. */
    {"edges", 0, TTS_CHOICE, AT(edges), TTS_ON_SPEECH, .noun = "edges", 0, TTS_EDGES_CUT},
    {"skip-missing-voices", 0, TTS_FLAG, AT(skip_missing_voices), .effect = TTS_ON_SPEECH},
    {"no-user-lexicon", 0, TTS_FLAG, AT(no_user_lexicon), .effect = TTS_ON_SPEECH},
    {"no-disk-cache", 0, TTS_FLAG, AT(no_disk_cache)},
    {"no-power-policy", 0, TTS_FLAG, AT(no_power_policy)},
    {}
    // clang-format on
};

struct tts_options tts_options_default()
{
    return (struct tts_options){
        .speed = 1, .volume = 1, .sentence_pause_s = 0.3, .noise = -1, .duration_noise = -1};
}

static double number_in(const struct tts_options *options, const struct tts_option *option)
{
    const void *field = (const char *)options + option->offset;
    if (option->type == TTS_REAL)
        return *(const double *)field;
    return option->type == TTS_FLAG ? *(const bool *)field : *(const uint32_t *)field;
}

static const char **string_in(const struct tts_options *options, const struct tts_option *option)
{
    return (const char **)((const char *)options + option->offset);
}

enum tts_status tts_option_check(const struct tts_option *option, double value,
                                 struct tts_error *err)
{
    if (!option->noun || (value >= option->least && value <= option->most))
        return TTS_OK;
    return TTS_FAIL(err, "the %s must be from %g to %g, not %g", option->noun, option->least,
                    option->most, value);
}

enum tts_status tts_options_check(const struct tts_options *options, struct tts_error *err)
{
    const struct tts_options defaults = tts_options_default();
    for (const struct tts_option *option = tts_option_table; option->name; option++) {
        if (!option->noun)
            continue;
        double value = number_in(options, option), usual = number_in(&defaults, option);
        /* Where the default is below zero, any such value stands for it. */
        if (value != usual && !(value < 0 && usual < 0))
            TTS_TRY(tts_option_check(option, value, err));
    }
    return TTS_OK;
}

enum tts_status tts_options_own(struct tts_options *options, struct tts_buffer *strings,
                                struct tts_error *err)
{
    for (const struct tts_option *option = tts_option_table; option->name; option++) {
        const char *value = option->type == TTS_STRING ? *string_in(options, option) : nullptr;
        if (value)
            tts_buffer_add(strings, value, strlen(value) + 1);
    }
    if (strings->failed)
        return TTS_NO_MEMORY(err);
    const char *copy = strings->data;
    for (const struct tts_option *option = tts_option_table; option->name; option++) {
        if (option->type == TTS_STRING && *string_in(options, option)) {
            *string_in(options, option) = *copy ? copy : nullptr;
            copy += strlen(copy) + 1;
        }
    }
    return TTS_OK;
}

void tts_options_add_key(struct tts_buffer *key, const struct tts_options *options,
                         enum tts_effect effect, enum tts_option_type first,
                         enum tts_option_type last)
{
    for (const struct tts_option *option = tts_option_table; option->name; option++) {
        if (option->effect < effect || option->type < first || option->type > last)
            continue;
        if (option->type == TTS_STRING) {
            const char *value = *string_in(options, option);
            tts_buffer_format(key, "\n%s", value ? value : "");
        } else if (option->type == TTS_REAL) {
            tts_buffer_format(key, "%a ", number_in(options, option));
        } else {
            tts_buffer_format(key, " %u", (unsigned)number_in(options, option));
        }
    }
}
