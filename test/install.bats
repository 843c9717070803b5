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

setup_file() {
    make -C "$ROOT" dist BUILD="$BATS_FILE_TMPDIR"
}

# Unpacks the tarball as ./source.
unpack() {
    tar -xzf "$BATS_FILE_TMPDIR"/tts-*.tar.gz && mv tts-*/ source
}

# needed FILE...: the shared libraries that they name, without versions, on one line.
needed() {
    readelf -d "$@" | sed -n 's/.*(NEEDED).*\[lib\([^.]*\)\..*/\1/p' | grep -vx 'c\|m\|dl\|pthread' | sort -u | xargs
}

# embed OUTPUT SOURCE shared|static: builds a program with the tts.pc in $PKG_CONFIG_PATH.
embed() {
    local flags
    if [ "$3" = shared ]; then
        flags=$(pkg-config --cflags --libs tts)
    else
        flags=$(pkg-config --static --cflags --libs tts | sed 's/-ltts/-l:libtts.a/')
    fi
    # shellcheck disable=SC2086 # a list of words
    cc -Wall -Werror -o "$1" "$2" $flags
}

@test "the tarball installs, speaks from a read-only prefix, serves a C program, and uninstalls" {
    unpack
    switches=()
    for name in BOOKS SERVERS DOWNLOADS STATIC_ESPEAK; do
        built_with $name || switches+=("--disable-$(tr A-Z_ a-z- <<<$name)")
    done
    source/configure --prefix="$PWD/usr" "${switches[@]}" CFLAGS='-O0 -g0'
    make -C source -j2 install
    make -C source install DESTDIR="$PWD/a stage"
    diff -r usr "a stage$PWD/usr"
    mv source moved

    mkdir -m 777 home && chmod -R a-w usr && chmod a+x "$BATS_RUN_TMPDIR"
    stranger usr/bin/tts-say --raw Hello. >said.raw
    holds "$(wc -c <said.raw) > 10000"
    ls home/.cache/tts/*
    sed -n '/^#include <stdio.h>/,/^}/p' usr/share/man/man3/tts.3 | sed 's/\\e/\\/g' >example.c
    mkdir -p programs/bin # so that only the library can know where the voices are
    for kind in shared static; do
        PKG_CONFIG_PATH=usr/lib/pkgconfig embed programs/bin/$kind example.c $kind
        stranger programs/bin/$kind | agree - said.raw
    done
    readelf -d programs/bin/shared | grep -F '[libtts.so.0]'
    [[ " $(needed programs/bin/static) " != *' tts '* ]]

    chmod -R u+w usr
    make -C moved uninstall
    is_empty "$(find usr ! -type d)"
}

@test "a packager's build, with every part left out, needs none of their libraries and hides no other" {
    unpack
    mkdir -p broken/curl broken/libxml
    echo '#error' | tee broken/{curl/curl,libxml/parser,md5,zip,gumbo,md4c-html,ebur128,microhttpd}.h >broken/sonic.h
    # shellcheck disable=SC2016 # as debhelper passes them
    CPPFLAGS="-I$PWD/broken" CFLAGS='-O0 -g0' LDFLAGS=-Wl,-z,relro,-z,now source/configure --build=any \
        --prefix=/usr --includedir='${prefix}/include' --mandir='${prefix}/share/man' --libdir='${prefix}/lib64' \
        --sysconfdir=/etc --disable-option-checking --disable-silent-rules \
        --disable-{books,servers,downloads,static-espeak,lazy-load}
    make -C source -j2 install DESTDIR="$PWD"
    is_empty "$(find usr -name 'tts-book*' -o -name 'tts-serve*')"
    same "$(grep ^Libs: usr/lib64/pkgconfig/tts.pc)" "Libs: -L\${libdir} -ltts"
    same "$(needed usr/bin/*)" 'cubeb espeak-ng expat icui18n icuuc jansson mp3lame ogg opus png16 protobuf-c sndfile soxr utf8proc'
    [[ $(needed usr/bin/tts-acoustic) != *@(icu|espeak|cubeb)* ]]
    is_empty "$(nm -Du usr/bin/* usr/lib64/libtts.so | sed -n /dlopen/p)"
    readelf -d usr/lib64/libtts.so usr/bin/tts-say | grep -c BIND_NOW | agree - <(echo 2)

    export PATH=$PWD/usr/bin:$PATH XDG_DATA_HOME=$PWD/data
    fails 1 'cannot download' tts-voice get
    tts-voice import "$ROOT/test/data/piper/old.onnx"
    tts-voice list --installed | grep ^old
    tts-say -v old -o said.opus 'A 🙂'
    tts-say -v old --sample-rate 8000 -o said.flac A
    tts-mel said.flac >frames
    tts-voice remove old
}

@test "the shared library exports what tts.h declares, and links only what speech needs" {
    gcc -aux-info declared -fsyntax-only -xc "$ROOT/lib/tts.h"
    agree <(sed -n 's/.*[ *]\(tts_[a-z0-9_]*\) (.*/\1/p' declared | sort) \
        <(nm -D --defined-only "$BUILD/lib/libtts.so" | awk '{ print $3 }' | sort)
    wanted='espeak-ng expat icui18n icuuc jansson protobuf-c soxr utf8proc'
    ! built_with LAZY_LOAD || wanted='espeak-ng expat jansson protobuf-c utf8proc'
    same "$(needed "$BUILD/lib/libtts.so.0")" "$wanted"
}

@test "neither library ever sets the locale of a program that embeds it" {
    mkdir lib && cp -P "$BUILD"/lib/libtts.* "$ROOT/lib/tts.h" lib
    sed -E 's/^(libdir|includedir)=.*/\1=lib/' "$BUILD/lib/pkgconfig/tts.pc" >tts.pc
    for kind in shared static; do
        PKG_CONFIG_PATH=. embed $kind "$ROOT/test/embed/locale.c" $kind
        LD_LIBRARY_PATH=lib TTS_VOICE=$VOICE ./$kind
    done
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
    git -C "$ROOT" ls-files -z | tr '\0' '\n' | grep -vx .gitignore | sort >cloned
    is_empty "$(tar -tzf "$BATS_FILE_TMPDIR"/tts-*.tar.gz | cut -d/ -f2- | sort | comm -13 - cloned)"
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
