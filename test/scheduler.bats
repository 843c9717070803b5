#!/usr/bin/env bats
# The resident engine, through tts.h.
load helper

scheduler() {
    TTS_VOICE=$VOICE TTS_SYSFS=$PWD/sys "$BUILD/test/unit/scheduler" "$1"
}

@test "speech is the same whether hinted, cached or pushed" {
    scheduler sameness
}

@test "a pause begins at a mark, and loses nothing" {
    scheduler pausing
}

@test "a word comes just before its first sample, at every speed" {
    scheduler words
}

@test "it works ahead, but not on battery or when hot, unless that policy is turned off" {
    mkdir -p sys/class/{power_supply/BAT0,thermal/zone0}
    echo Charging >sys/class/power_supply/BAT0/status
    echo 50000 >sys/class/thermal/zone0/temp
    holds "$(scheduler ahead) > 0.5"
    echo 90000 >sys/class/thermal/zone0/temp
    holds "$(scheduler ahead) < 0.5"
    rm -r sys/class/thermal
    echo Discharging >sys/class/power_supply/BAT0/status
    holds "$(scheduler ahead) < 0.5"
    holds "$(scheduler ahead-regardless) > 0.5"
}
