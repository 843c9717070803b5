# Completion for bash. Options come from each program's --help, and voices from tts-voice.
_tts() {
    local word=$2 before=$3 choice choices=
    if [[ $before == = ]]; then
        before=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $word == = ]]; then
        word=
    fi
    if [[ $before == -v || $before == --*voice || ($1 == *tts-voice && $before =~ ^(info|remove)$) ]]; then
        choices=$(tts-voice list --installed | cut -f1)
    elif [[ $word == -* ]]; then
        choices=$("$1" --help | grep -o -- ' --[a-z-]*' | cut -c2- | sort -u)
    elif [[ $1 == *tts-voice && $COMP_CWORD == 1 ]]; then
        choices=$'list\ninfo\nget\nimport\nremove'
    fi
    COMPREPLY=()
    while read -r choice; do
        [[ -z $choice || $choice != "$word"* ]] || COMPREPLY+=("$choice")
    done <<<"$choices"
}
complete -o default -F _tts tts-{acoustic,book,dump,g2p,mel,normalize,play,say,serve,vocode,voice}
