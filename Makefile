# GNU make. Everything built goes under $(BUILD), and runs from there.
VERSION = 0.1.0
# The number in the soname. It rises when a program built with the last tts.h would break.
ABI = 0
BUILD = build

ifeq ($(filter clean distclean dist,$(MAKECMDGOALS)),)
include config.mk
endif

VOICEDIR = $(PREFIX)/share/tts/voices
BASHDIR = $(PREFIX)/share/bash-completion/completions
ZSHDIR = $(PREFIX)/share/zsh/site-functions

# Only Linux needs to be asked for POSIX. The others, if asked, hide what their own headers use.
POSIX = $(if $(filter Linux,$(SYSTEM)),-D_XOPEN_SOURCE=700)
LANGUAGE = -std=c23 $(POSIX) --embed-dir=voices -Ilib -Icmd -I$(BUILD) $(INCLUDES) $(FEATURES) $(CPPFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
# Contraction is off so that a sum's rounding never depends on how a loop was unrolled.
FLAGS = -g -fno-omit-frame-pointer -ffp-contract=off -fno-math-errno -fno-trapping-math -fPIC \
        -fno-semantic-interposition -pthread $(WARNINGS) $(CFLAGS) $(EXTRA_FLAGS)
AVX2_FLAGS = -mavx2 -mfma
AVX512_FLAGS = $(AVX2_FLAGS) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni

# $(call enabled,SWITCH,IF SO,IF NOT), for one of the switches that configure sets to 1 or 0.
SWITCHES = BOOKS SERVERS DOWNLOADS STATIC_ESPEAK LAZY_LOAD
enabled = $(if $(filter 1,$($(1))),$(2),$(3))

SHARED = $(BUILD)/lib/$(call soname,tts,$(VERSION))
SONAME = $(call soname,tts,$(ABI))
ifeq ($(SYSTEM),Darwin)
soname = lib$(1).$(2).dylib
SHARED_LINKS = $(SONAME) libtts.dylib
SHARED_FLAGS = -dynamiclib -install_name '$(LIBDIR)/$(SONAME)' $$(sed 's/.*/-Wl,-u,_&,-exported_symbol,_&/' $(EXPORTS))
AS_NEEDED = -Wl,-dead_strip_dylibs
else
soname = lib$(1).so.$(2)
SHARED_LINKS = $(SONAME) libtts.so
SHARED_FLAGS = -shared -Wl,-soname,$(SONAME),--version-script,$(EXPORTS).map $$(sed 's/^/-Wl,-u,/' $(EXPORTS))
AS_NEEDED = -Wl,--as-needed
endif

# Every link is offered the same libraries, and keeps those that it uses. With LAZY_LOAD, those that
# are slow to load are left to TTS_LIBRARY_BIND, in lib/base/system.h.
LIBTTS_LIBS = -lutf8proc -lprotobuf-c -ljansson -lexpat \
    $(call enabled,LAZY_LOAD,,-licui18n -licuuc -lsndfile -lsoxr -lopus -logg -lmp3lame -lcubeb) $(SYSTEM_LIBS)
PROGRAM_LIBS = -lpng $(call enabled,SERVERS,-lmicrohttpd) $(call enabled,DOWNLOADS,-lcurl -lmd) \
    $(call enabled,BOOKS,-lzip -lxml2 -lgumbo -lmd4c-html -lebur128 -lmd)
LEFT_OUT = $(call enabled,BOOKS,,cmd/tts-book.c man/tts-book.%) \
    $(call enabled,SERVERS,,cmd/tts-serve.c man/tts-serve.%) \
    $(call enabled,DOWNLOADS,,cmd/voice/get_%.c cmd/voice/download.c)

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
# The objects of a folder of cmd/, and of the folder that belongs to a program.
folder_objects = $(call objects,$(filter-out $(LEFT_OUT),$(wildcard cmd/$(1)/*.c cmd/$(1)/*/*.c)))
own_objects = $(call folder_objects,$(patsubst tts-%,%,$(1:sd_tts=speechd)))
LIB_SOURCES = $(wildcard lib/*/*.c lib/kernel/$(FAMILY)/*.c) $(filter-out lib/kernel/%,$(wildcard lib/*/*/*.c))
PROGRAMS = $(patsubst cmd/%.c,$(BUILD)/bin/%,$(filter-out $(LEFT_OUT),$(wildcard cmd/*.c)))
VOICES = $(patsubst voices/%/card,$(BUILD)/share/tts/voices/%.voice,$(wildcard voices/*/card))
# Beside the voices lie the catalogues, and the networks that Kokoro's voices include.
VOICE_DATA = $(patsubst voices/%,$(BUILD)/share/tts/voices/%,$(wildcard voices/*.tsv)) \
    $(patsubst voices/kokoro/%,$(BUILD)/share/tts/voices/kokoro-%,$(wildcard voices/kokoro/*.net))
PAGES = $(filter-out $(LEFT_OUT),$(wildcard man/*.[1357]))
LIBTTS = $(BUILD)/lib/libtts.a
LIBCOMMON = $(BUILD)/obj/libcommon.a
EXPORTS = $(BUILD)/exports
# espeak-ng's archive needs the stubs that are in cmd/common.
ESPEAK = $(ESPEAK_LIBS) $(call enabled,STATIC_ESPEAK,$(LIBCOMMON))
LINK = $(CC) $(FLAGS) $(LDFLAGS) $(AS_NEEDED) -o $@ $(filter %.o,$^) $(LIBCOMMON) $(LIBTTS) $(ESPEAK) \
    $(PROGRAM_LIBS) $(LIBTTS_LIBS)

all: $(PROGRAMS) $(VOICES) $(VOICE_DATA) $(LIBTTS) $(SHARED) $(BUILD)/lib/pkgconfig/tts.pc

.SECONDEXPANSION:

config.mk:
	./configure

# Holds the folders, and changes only when they do: so make install PREFIX=... works too.
$(BUILD)/folders: FORCE
	@mkdir -p $(@D)
	@echo '$(VOICEDIR) $(LIBDIR) $(INCLUDEDIR)' | cmp -s - $@ || echo '$(VOICEDIR) $(LIBDIR) $(INCLUDEDIR)' >$@

$(BUILD)/config.h: config.mk Makefile $(BUILD)/folders
	@mkdir -p $(@D)
	printf '#define TTS_%s "%s"\n' VERSION $(VERSION) VOICE_FOLDER '$(VOICEDIR)' \
	    SNDFILE_LIBRARY $(call soname,sndfile,1) SOXR_LIBRARY $(call soname,soxr,0) \
	    CUBEB_LIBRARY $(call soname,cubeb,0) OPUS_LIBRARY $(call soname,opus,0) \
	    OGG_LIBRARY $(call soname,ogg,0) LAME_LIBRARY $(call soname,mp3lame,0) \
	    ICU_LIBRARY $(call soname,icui18n,$(ICU_VERSION)) >$@
	printf '#define TTS_%s %s\n' $(foreach switch,$(SWITCHES),$(switch) $($(switch))) >>$@

$(BUILD)/obj/%.o: %.c $(BUILD)/config.h
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(FLAGS) $(ISA_FLAGS) -MMD -MP -c -o $@ $<
$(BUILD)/obj/lib/kernel/x86/avx2.o: ISA_FLAGS = $(AVX2_FLAGS)
$(BUILD)/obj/lib/kernel/x86/avx512.o: ISA_FLAGS = $(AVX512_FLAGS)
# GCC warns of how a vblock would be passed, but it is always inlined.
$(BUILD)/obj/lib/kernel/arm/neon.o: ISA_FLAGS = -Wno-psabi
$(BUILD)/obj/lib/kernel/arm/dotprod.o: ISA_FLAGS = -Wno-psabi -march=armv8.2-a+dotprod

ONNX = $(BUILD)/onnx.pb-c
$(ONNX).h: lib/voice/import/onnx.proto
	@mkdir -p $(@D)
	protoc-c --c_out=$(@D) --proto_path=$(<D) $<
$(ONNX).o: $(ONNX).h
	$(CC) $(LANGUAGE) $(FLAGS) -c -o $@ $(ONNX).c
$(call objects,$(wildcard lib/voice/import/*.c test/tools/*.c)): | $(ONNX).h

$(LIBTTS): $(call objects,$(LIB_SOURCES)) $(ONNX).o
$(LIBCOMMON): $(call folder_objects,common)
$(LIBTTS) $(LIBCOMMON):
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

# The names of the functions that tts.h declares, and a version script that hides all others.
$(EXPORTS): lib/tts.h
	@mkdir -p $(@D)
	$(CC) -E -P $< | grep -v '^typedef' | grep -o 'tts_[a-z0-9_]*(' | tr -d '(' >$@
$(EXPORTS).map: $(EXPORTS)
	{ echo '{ global:' && sed 's/$$/;/' $< && echo 'local: *; };'; } >$@

# It takes from the archive only what those functions need.
$(SHARED): $(LIBTTS) $(EXPORTS).map
	$(CC) $(FLAGS) $(LDFLAGS) $(AS_NEEDED) $(SHARED_FLAGS) -o $@ $< -lespeak-ng $(LIBTTS_LIBS)
	for link in $(SHARED_LINKS); do ln -sf $(@F) $(@D)/$$link || exit; done

# The programs call internal functions, so they link the archive.
$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $$(call own_objects,$$*) $(LIBCOMMON) $(LIBTTS)
	@mkdir -p $(@D)
	$(LINK)

# A voice is its card, NULs up to a multiple of 64 bytes, and its networks.
define JOIN_VOICE
@mkdir -p $(@D)
{ cat $< && dd if=/dev/zero bs=$$((64 - $$(wc -c <$<) % 64)) count=1 2>/dev/null && \
    cat $(sort $(filter %.net,$^)); } >$@.part
mv $@.part $@
endef

$(BUILD)/share/tts/voices/%.voice: voices/%/card $$(wildcard voices/$$*/*.net)
	$(JOIN_VOICE)

$(BUILD)/share/tts/voices/kokoro-%.net: voices/kokoro/%.net
	@mkdir -p $(@D)
	cp $< $@.part && mv $@.part $@

$(BUILD)/share/tts/voices/%.tsv: voices/%.tsv
	@mkdir -p $(@D)
	cp $< $@

# A program is told where the shared library is, unless the loader looks there without its cache.
LOADER_FOLDERS = $(foreach lib,lib lib64 lib/$(MULTIARCH),/$(lib) /usr/$(lib))
RPATH = -Wl,-rpath,$${libdir}
$(BUILD)/lib/pkgconfig/tts.pc: $(BUILD)/config.h
	@mkdir -p $(@D)
	printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: tts' \
	    'Description: Offline speech synthesis' 'Version: $(VERSION)' 'Cflags: -I$${includedir}' \
	    'Libs: -L$${libdir} $(if $(filter $(LOADER_FOLDERS),$(abspath $(LIBDIR))),,$(RPATH) )-ltts' \
	    'Libs.private: -lespeak-ng $(strip $(LIBTTS_LIBS))' >$@

GREETING = Hello. This is your new voice.
hello: all
	$(BUILD)/bin/tts-say '$(GREETING)' || \
	    { $(BUILD)/bin/tts-say -o hello.wav '$(GREETING)' && echo 'The greeting is in hello.wav.'; }

COMPLETED = $(filter tts-%,$(notdir $(PROGRAMS)))
install: all
	install -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(LIBDIR)/pkgconfig' '$(DESTDIR)$(INCLUDEDIR)' \
	    '$(DESTDIR)$(VOICEDIR)' '$(DESTDIR)$(BASHDIR)' '$(DESTDIR)$(ZSHDIR)'
	install -m 644 cmd/completions/_tts '$(DESTDIR)$(ZSHDIR)'
	for name in $(COMPLETED); do install -m 644 cmd/completions/tts.bash '$(DESTDIR)$(BASHDIR)'/$$name || exit; done
	install -m 755 $(PROGRAMS) '$(DESTDIR)$(BINDIR)'
	install -m 644 $(LIBTTS) $(SHARED) '$(DESTDIR)$(LIBDIR)'
	for link in $(SHARED_LINKS); do ln -sf $(notdir $(SHARED)) '$(DESTDIR)$(LIBDIR)'/$$link || exit; done
	install -m 644 $(BUILD)/lib/pkgconfig/tts.pc '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 644 lib/tts.h '$(DESTDIR)$(INCLUDEDIR)'
	install -m 644 $(VOICES) $(VOICE_DATA) '$(DESTDIR)$(VOICEDIR)'
	for page in $(PAGES); do \
	    folder='$(DESTDIR)$(MANDIR)'/man$${page##*.}; \
	    install -d "$$folder" && install -m 644 $$page "$$folder" || exit; \
	done

# Speech Dispatcher finds a module there by itself. A line in its configuration would hide the rest.
# It looks in ../libexec from the user's folder of data, so that folder has to exist too.
USER_DATA = $(or $(XDG_DATA_HOME),$(HOME)/.local/share)
SPEECHD_MODULES = $(USER_DATA)/../libexec/speech-dispatcher-modules
install-speechd:
	@test -x '$(DESTDIR)$(BINDIR)/sd_tts' || { echo 'Run make install first.' >&2 && false; }
	mkdir -p '$(DESTDIR)$(USER_DATA)' '$(DESTDIR)$(SPEECHD_MODULES)'
	ln -sf '$(BINDIR)/sd_tts' '$(DESTDIR)$(SPEECHD_MODULES)/sd_tts'

uninstall:
	rm -f $(foreach file,$(notdir $(PROGRAMS)),'$(DESTDIR)$(BINDIR)/$(file)') \
	    $(foreach file,$(notdir $(VOICES) $(VOICE_DATA)),'$(DESTDIR)$(VOICEDIR)/$(file)') \
	    $(foreach file,$(COMPLETED),'$(DESTDIR)$(BASHDIR)/$(file)') '$(DESTDIR)$(ZSHDIR)/_tts' \
	    $(foreach page,$(notdir $(PAGES)),'$(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(page)') \
	    $(foreach file,$(notdir $(LIBTTS) $(SHARED)) $(SHARED_LINKS) pkgconfig/tts.pc,'$(DESTDIR)$(LIBDIR)/$(file)') \
	    '$(DESTDIR)$(INCLUDEDIR)/tts.h'
	rmdir '$(DESTDIR)$(VOICEDIR)' '$(DESTDIR)$(dir $(VOICEDIR))' 2>/dev/null || true

DIST = tts-$(VERSION)
DIST_FILES = .ci .clang-format .clang-tidy CHANGELOG LICENSE Makefile README.md cmd configure \
             lib man pyproject.toml test voices
dist:
	rm -rf $(BUILD)/$(DIST) && mkdir -p $(BUILD)/$(DIST)
	cp -R $(DIST_FILES) $(BUILD)/$(DIST)
	tar -C $(BUILD) --exclude __pycache__ -czf $(BUILD)/$(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)

clean:
	rm -rf $(BUILD)
distclean: clean
	rm -f config.mk

include test/test.mk
-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d)

.PHONY: FORCE all hello install install-speechd uninstall dist clean distclean
.SECONDARY:
.DELETE_ON_ERROR:
