#!/usr/bin/env bats
# The helpers that compare must fail when a program does, whatever it printed first.
load helper

crash() {
    sh -c 'echo "$1"; kill -SEGV $$' - "$1"
}

# refuses HELPER ARGUMENT...
refuses() {
    if "$@"; then return 1; fi
}

@test "two programs that crash do not agree, nor differ" {
    refuses agree <(crash a) <(crash a)
    refuses agree <(echo a) <(crash a | cat)
    refuses differ <(crash a) <(echo b)
    refuses same "$(crash a)" a
    refuses same "$(crash a | cat) $(echo b | cat)" 'a b'
    refuses is_empty "$(crash '')"
    refuses holds "$(crash 1) == 1"
    refuses agree <(tts-say --raw a && tts-say -v nobody) <(tts-say --raw a)
}

@test "nor do two that print nothing" {
    refuses agree <(true) <(true)
    refuses differ <(true) <(echo a)
    refuses same "$(true)" "$(true)"
}

@test "sound programs do" {
    agree <(echo a) <(echo a)
    differ <(echo a) <(echo b)
    refuses agree <(echo a) <(echo b)
    refuses differ <(echo a) <(echo a)
    is_empty "$(true)"
}
