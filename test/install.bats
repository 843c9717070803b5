#!/usr/bin/env bats
# configure, make dist, make install, and the library as others use it.
load helper

# As a user would run it, not as a child of the make that runs us.
make() {
    env -u MAKEFLAGS -u MAKELEVEL -u BUILD make -s "$@"
}

# As someone who can read here, but write only in ./home.
stranger() {
    local become=()
    [ "$(id -u)" -ne 0 ] || become=(setpriv --reuid 65534 --regid 65534 --clear-groups)
    "${become[@]}" env -u XDG_CACHE_HOME HOME="$PWD/home" "$@"
}

teardown() {
    chmod -R u+w "$BATS_TEST_TMPDIR"
}

@test "the tarball installs, speaks from a read-only prefix, serves a C program, and uninstalls" {
    make -C "$ROOT" dist BUILD="$PWD"
    tar -xzf tts-*.tar.gz && mv tts-*/ source
    source/configure --prefix="$PWD/usr" CFLAGS=-O1
    make -C source -j2 install
    make -C source install DESTDIR="$PWD/a stage"
    diff -r usr "a stage$PWD/usr"
    mv source moved

    mkdir -m 777 home && chmod -R a-w usr && chmod a+x "$BATS_RUN_TMPDIR"
    stranger usr/bin/tts-say --raw Hello. >said.raw
    holds "$(wc -c <said.raw) > 10000"
    ls home/.cache/tts/*
    sed -n '/^#include <stdio.h>/,/^}/p' usr/share/man/man3/tts.3 | sed 's/\\e/\\/g' >example.c
    read -ra flags < <(PKG_CONFIG_PATH=usr/lib/pkgconfig pkg-config --cflags --libs tts)
    cc -Wall -Werror -o example example.c "${flags[@]}"
    stranger ./example | agree - said.raw

    chmod -R u+w usr
    make -C moved uninstall
    is_empty "$(find usr -type f)"
}

@test "install-speechd links the module where the server looks, whatever XDG_DATA_HOME is" {
    mkdir bin && ln -s "$BUILD/bin/sd_tts" bin
    for data in '' "$PWD/else where/data"; do
        HOME=$PWD XDG_DATA_HOME=$data make -C "$ROOT" install-speechd PREFIX="$PWD"
        [ -x "${data:-.local/share}/../libexec/speech-dispatcher-modules/sd_tts" ]
    done
}

@test "the tarball has all that a clone has" {
    [ -e "$ROOT/.git" ] || skip 'this is not a clone'
    make -C "$ROOT" dist BUILD="$PWD"
    git -C "$ROOT" ls-files -z | tr '\0' '\n' | grep -vx .gitignore | sort >cloned
    is_empty "$(tar -tzf tts-*.tar.gz | cut -d/ -f2- | sort | comm -13 - cloned)"
}

@test "configure names each missing package" {
    mkdir -p source broken/cubeb && cp "$ROOT/configure" source
    echo '#error' | tee broken/sndfile.h >broken/cubeb/cubeb.h
    run -1 source/configure CPPFLAGS="-I$PWD/broken"
    [[ $output == *'missing libsndfile1-dev'*'missing libcubeb-dev'*--install-packages* ]]
    [ ! -e source/config.mk ]
}

@test "every symbol of the library begins with tts_" {
    is_empty "$(nm -g --defined-only "$BUILD/lib/libtts.a" | awk 'NF == 3 && $3 !~ /^_?tts_/')"
}

@test "includes point only to earlier layers, and no stage includes another" {
    rank=' base:0 kernel:1 dsp:2 nn:3 stream:4 voice:5 text:6 g2p:6 acoustic:6 vocoder:6 audio:6 engine:7 '
    cd "$ROOT/lib"
    is_empty "$(grep -r '^#include ".*/' . | awk -F'[/"]' -v rank="$rank" '
        function of(name) { return substr(rank, index(rank, " " name ":") + length(name) + 2, 1) }
        { split($0, quoted, "\""); split(quoted[2], to, "/") }
        $2 != to[1] && (!index(rank, " " to[1] ":") || of(to[1]) >= of($2))')"
}
