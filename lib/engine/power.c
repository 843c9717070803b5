#include "engine/power.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/system.h"

enum { HOT_MILLIDEGREES = 85000, VALUE_MAX = 32 };

/* "" if it cannot be read. */
static const char *read_value(char value[VALUE_MAX], const char *device, const char *name)
{
    char path[2 * TTS_PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", device, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(value, VALUE_MAX, file))
        *value = '\0';
    if (file)
        fclose(file);
    value[strcspn(value, "\n")] = '\0';
    return value;
}

static bool has(const char *device, const char *name, const char *wanted)
{
    return strcmp(read_value((char[VALUE_MAX]){}, device, name), wanted) == 0;
}

/* A mouse has a battery too, whose scope is the device. */
static bool is_draining(const char *device)
{
    return !has(device, "scope", "Device") && has(device, "status", "Discharging");
}

static bool is_hot(const char *zone)
{
    return strtol(read_value((char[VALUE_MAX]){}, zone, "temp"), nullptr, 10) >= HOT_MILLIDEGREES;
}

static bool any(const char *class, bool (*holds)(const char *device))
{
    const char *root = getenv("TTS_SYSFS");
    char path[TTS_PATH_MAX];
    int size =
        snprintf(path, sizeof path / 2, "%s/class/%s/", root && *root ? root : "/sys", class);
    DIR *folder = (size_t)size < sizeof path / 2 ? opendir(path) : nullptr;
    bool found = false;
    for (const struct dirent *entry; folder && !found && (entry = readdir(folder));) {
        snprintf(path + size, sizeof path / 2, "%s", entry->d_name);
        found = *entry->d_name != '.' && holds(path);
    }
    if (folder)
        closedir(folder);
    return found;
}

bool tts_power_is_scarce()
{
    return any("power_supply", is_draining) || any("thermal", is_hot);
}
