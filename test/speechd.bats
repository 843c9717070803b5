#!/usr/bin/env bats
# sd_tts, by itself and under Speech Dispatcher.
load helper

# tell SETTINGS COMMAND BODY: leaves the module's output in `replies`, and prints its samples' count.
tell() {
    : >replies
    # shellcheck disable=SC2094 # the input stays open until the message has ended
    {
        printf 'INIT\nSET\n%b\n.\n%s\n%b\n.\n' "$@"
        eventually grep -aq '^702 END$' replies
        echo QUIT
    } | sd_tts >replies
    LC_ALL=C sed -n 's/^705-num_samples=//p' replies | awk '{ n += $1 } END { print n + 0 }'
}

@test "the rate runs from half speed to six times" {
    text="<speak>$(head -n 1 "$DATA/sentences.txt")</speak>"
    usual=$(tell rate=0 SPEAK "$text")
    holds "($(tell rate=-100 SPEAK "$text") / $usual - 2) ^ 2 < 0.04"
    holds "($usual / $(tell rate=100 SPEAK "$text") - 6) ^ 2 < 1"
}

@test "marks come in order, among the audio" {
    tell rate=0 SPEAK '<speak>Red <mark name="a"/>door <mark name="b"/>now</speak>'
    same "$(grep -aE '^70(0-|[125] )' replies | uniq | xargs)" \
        '701 BEGIN 705 AUDIO 700-a 705 AUDIO 700-b 705 AUDIO 702 END'
}

@test "markup changes the voice, and one that is not installed leaves the current voice" {
    heard() { tell "synthesis_voice=$1" SPEAK "<speak>$2</speak>" >/dev/null && cat replies; }
    for name in john cori emma; do
        heard "$name" 'Red door.' >raw && mv raw "$name"
    done
    heard lj '<voice name="john">Red door.</voice>' | agree - john
    heard lj '<lang xml:lang="en-GB">Red door.</lang>' | agree - emma
    heard cori 'Red <voice name="nobody">door.</voice>' | agree - cori
    holds "$(tell synthesis_voice=lj SPEAK '<speak><lang xml:lang="de">Guten Tag</lang></speak>') > 8000"
}

@test "characters, keys, capitals and punctuation are spoken" {
    plain=$(tell rate=0 CHAR B)
    holds "$plain > 2000 && $(tell cap_let_recogn=spell CHAR B) > $plain + 4000"
    holds "$(tell rate=0 KEY control_b) > $plain + 4000"
    holds "$(tell rate=0 CHAR space) > 2000 && $(tell rate=0 CHAR '<') > 2000"
    holds "$(tell punctuation_mode=all SPEAK '<speak>a, b</speak>') > $(tell punctuation_mode=none SPEAK '<speak>a, b</speak>')"
}

@test "an icon is played if there is one, and named if not" {
    export TTS_SOUND_ICONS=$PWD
    touch bell
    same "$(tell rate=0 SOUND_ICON bell)" 0
    grep -aqx "706-$PWD/bell" replies
    holds "$(tell rate=0 SOUND_ICON whistle) > 2000"
}

@test "it never goes silent" {
    whole=$(tell rate=0 SPEAK '<speak>Red door and blue sky</speak>')
    for body in '<speak>Red <b>door and blue sky' 'Red door & blue sky' '<speak>Red door \xff and blue sky</speak>'; do
        holds "$(tell rate=0 SPEAK "$body") > 0.8 * $whole"
    done
    holds "$(tell language=de SPEAK '<speak>Guten Tag</speak>') > 8000"
    echo damaged >bad.voice
    holds "$(TTS_VOICE=$PWD/bad.voice tell rate=0 SPEAK '<speak>Red door</speak>') > 8000"
}

@test "Speech Dispatcher finds it beside the other modules, and speaks through it" {
    export HOME=$PWD XDG_RUNTIME_DIR=$PWD SPEECHD_ADDRESS=unix_socket:$PWD/socket
    mkdir -p conf/modules .local/share .local/libexec/speech-dispatcher-modules
    ln -s "$BUILD/bin/sd_tts" .local/libexec/speech-dispatcher-modules
    echo "pcm.!default { type file; slave.pcm { type null }; file \"$PWD/heard.raw\" }" >alsa.conf
    echo 'AudioOutputMethod "alsa"' >conf/speechd.conf
    ALSA_CONFIG_PATH=$PWD/alsa.conf speech-dispatcher -s -t 20 -C conf -L . -P pid -c unix_socket -S socket >log 2>&1 3>&- &
    export SERVER=$!
    eventually test -S socket
    timeout 60 spd-say -O >modules
    grep -qx tts modules
    grep -qx espeak-ng modules
    timeout 60 spd-say -o tts -L | grep -q cori
    timeout 60 spd-say -w -o tts -y lj 'The door is red.'
    holds "$(wc -c <heard.raw) > 30000"
}

# last_of SETTINGS...: speaks a message under each in turn, and prints the last one's audio.
last_of() {
    local replies=replies.$BASHPID # two may run at once
    : >"$replies"
    # shellcheck disable=SC2094 # each message waits for the end of the one before
    {
        for ((n = 1; n <= $#; n++)); do
            printf 'SET\n%b\n.\nSPEAK\n<speak>Red door</speak>\n.\n' "${!n}"
            eventually has_ended $n
        done
    } | sd_tts >"$replies"
    LC_ALL=C tac "$replies" | LC_ALL=C sed '/^701 BEGIN$/,$d'
}

has_ended() {
    [ "$(grep -ac '^702 END$' "$replies")" = "$1" ]
}

@test "a voice's name wins only if its language fits, or it has just been set" {
    english='language=en\nsynthesis_voice=john' russian='language=ru\nsynthesis_voice=john'
    last_of "$english" >john
    last_of 'language=ru' >espeak
    differ john espeak
    agree <(last_of "$english" "$russian") espeak
    agree <(last_of "$english" "$russian" "$english") john
    agree <(last_of 'language=ru' "$russian" "$russian") john
}

@test "a type of voice gives a man or a woman" {
    for case in male1:michael male2:john male3:john child_male:michael female1:heart female2:lj female3:emma; do
        agree <(last_of "voice=${case%:*}\nlanguage=en") <(last_of "synthesis_voice=${case#*:}")
    done
    # The server sends male1 when nobody has chosen.
    agree <(last_of 'voice=male1\nlanguage=en-GB') <(last_of synthesis_voice=emma)
    agree <(TTS_VOICE=lj last_of voice=male1) <(last_of synthesis_voice=lj)
}

@test "installing one of Kokoro's voices does not change the one for a type" {
    install_tiny_kokoro
    tts-voice import tiny-kokoro/af_test.bin am_test
    agree <(last_of 'voice=male1\nlanguage=en') <(last_of synthesis_voice=michael)
}

@test "LIST VOICES takes a language" {
    listed() { echo "LIST VOICES$1" | sd_tts | cut -f1 | xargs; }
    same "$(listed '')" '200-heart 200-cori 200-emma 200-john 200-lj 200-michael 200 OK VOICE LIST SENT'
    same "$(listed ' en')" "$(listed '')"
    same "$(listed ' en-gb')" '200-cori 200-emma 200 OK VOICE LIST SENT'
    same "$(listed ' de')" '304 CANT LIST VOICES'
}

@test "characters that crash espeak-ng cost its voice no other word" {
    for case in fi:⣿ ar:⣿ bg:ℹ ne:Ⓜ bn:ⓜ ml:്്x; do
        whole=$(tell "language=${case%%:*}" SPEAK '<speak>taloko malako</speak>')
        holds "$whole > 8000 && $(tell "language=${case%%:*}" SPEAK "<speak>taloko ${case#*:} malako</speak>") > 0.9 * $whole"
        tell "language=${case%%:*}" CHAR "${case#*:}"
    done
}

@test "property: no character ends it, in any accent" {
    "$ROOT/test/characters" sd_tts 0.0003 1
}
