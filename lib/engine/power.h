#ifndef TTS_ENGINE_POWER_H
#define TTS_ENGINE_POWER_H

/* Whether the machine is on its battery, or is hot, by what lies under $TTS_SYSFS or /sys. Some
 * batteries take tens of milliseconds to answer. */
bool tts_power_is_scarce();

#endif
