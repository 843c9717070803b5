/* An ELF library calls each function of another library through a slot in its global offset table.
 * Its relocations tell the loader which slot to fill for which name, so they tell us as well. */
#define _GNU_SOURCE
#include "base/imports.h"

#include <stddef.h>

#ifdef __ELF__
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

struct library {
    const char *name;
    uintptr_t base, relro_begin, relro_end;
    const ElfW(Dyn) * dynamic;
};

/* Some loaders add the base to the addresses in the dynamic section, and others leave offsets. */
static void *pointer_to(const struct library *library, uintptr_t address)
{
    if (address < library->base)
        address += library->base;
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

static int find_library(struct dl_phdr_info *info, [[maybe_unused]] size_t size, void *self)
{
    struct library *library = self;
    if (!info->dlpi_name || !strstr(info->dlpi_name, library->name))
        return 0;
    library->base = info->dlpi_addr;
    for (size_t i = 0; i < info->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &info->dlpi_phdr[i];
        if (segment->p_type == PT_DYNAMIC)
            library->dynamic = pointer_to(library, library->base + segment->p_vaddr);
        if (segment->p_type == PT_GNU_RELRO) {
            library->relro_begin = library->base + segment->p_vaddr;
            library->relro_end = library->relro_begin + segment->p_memsz;
        }
    }
    return 1;
}

/* Returns the address of the slot, or 0. */
static uintptr_t find_slot(const struct library *library, const char *name)
{
    uintptr_t tags[DT_JMPREL + 1] = {};
    for (const ElfW(Dyn) *entry = library->dynamic; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag > 0 && entry->d_tag <= DT_JMPREL)
            tags[entry->d_tag] = entry->d_un.d_val;
    const ElfW(Sym) *symbols = pointer_to(library, tags[DT_SYMTAB]);
    const char *names = pointer_to(library, tags[DT_STRTAB]);

    /* Calls are in the first table, unless the library was compiled with -fno-plt. The two forms of
     * relocation differ only in a last field, which we do not need. */
    const struct {
        uintptr_t address, size;
        bool has_addends;
    } tables[] = {{tags[DT_JMPREL], tags[DT_PLTRELSZ], tags[DT_PLTREL] == DT_RELA},
                  {tags[DT_RELA], tags[DT_RELASZ], true},
                  {tags[DT_REL], tags[DT_RELSZ], false}};
    for (size_t i = 0; i < sizeof tables / sizeof *tables; i++) {
        size_t step = tables[i].has_addends ? sizeof(ElfW(Rela)) : sizeof(ElfW(Rel));
        for (size_t at = 0; at < tables[i].size; at += step) {
            const ElfW(Rel) *relocation = pointer_to(library, tables[i].address + at);
            if (strcmp(names + symbols[SYMBOL_INDEX(relocation->r_info)].st_name, name) == 0)
                return library->base + relocation->r_offset;
        }
    }
    return 0;
}

tts_function *tts_import_replace(const char *path_part, const char *name, tts_function *replacement)
{
    struct library library = {.name = path_part};
    dl_iterate_phdr(find_library, &library);
    uintptr_t address = replacement && library.dynamic ? find_slot(&library, name) : 0;
    if (!address)
        return nullptr;

    /* The loader has made each page that ends inside the RELRO segment read-only. */
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = address - address % page_size, page_end = page + page_size;
    bool read_only = page_end > library.relro_begin && page_end <= library.relro_end;
    if (read_only && mprotect(pointer_to(&library, page), page_size, PROT_READ | PROT_WRITE) != 0)
        return nullptr;
    tts_function **slot = pointer_to(&library, address), *before = *slot;
    *slot = replacement;
    if (read_only)
        mprotect(pointer_to(&library, page), page_size, PROT_READ);
    return before;
}
#else
tts_function *tts_import_replace(const char *path_part, const char *name, tts_function *replacement)
{
    (void)path_part, (void)name, (void)replacement;
    return nullptr;
}
#endif
