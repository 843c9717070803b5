# GNU make. Everything built goes under $(BUILD), and runs from there.
VERSION = 0.1.0
BUILD = build

ifeq ($(filter clean distclean dist,$(MAKECMDGOALS)),)
include config.mk
endif

BINDIR = $(PREFIX)/bin
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
MANDIR = $(PREFIX)/share/man
VOICEDIR = $(PREFIX)/share/tts/voices
BASHDIR = $(PREFIX)/share/bash-completion/completions
ZSHDIR = $(PREFIX)/share/zsh/site-functions

# Only Linux needs to be asked for POSIX. The others, if asked, hide what their own headers use.
POSIX = $(if $(filter Linux,$(SYSTEM)),-D_XOPEN_SOURCE=700)
LANGUAGE = -std=c11 $(POSIX) -Ilib -Icmd -I$(BUILD) $(INCLUDES) $(FEATURES) $(CPPFLAGS)
WARNINGS = -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes
# Contraction is off so that a sum's rounding never depends on how a loop was unrolled.
FLAGS = -g -fno-omit-frame-pointer -ffp-contract=off -fno-math-errno -fno-trapping-math -fPIC \
        -fno-semantic-interposition -pthread $(WARNINGS) $(CFLAGS) $(EXTRA_FLAGS)
AVX2_FLAGS = -mavx2 -mfma
AVX512_FLAGS = $(AVX2_FLAGS) -mavx512f -mavx512bw -mavx512dq -mavx512vl -mavx512vnni

BOOK_LIBS = -lzip -lxml2 -lgumbo -lmd4c-html -lebur128 -lmd

# These are loaded only by a run that uses them.
soname = $(if $(filter Darwin,$(SYSTEM)),lib$(1).$(2).dylib,lib$(1).so.$(2))
SNDFILE_LIBRARY = $(call soname,sndfile,1)
SOXR_LIBRARY = $(call soname,soxr,0)
CUBEB_LIBRARY = $(call soname,cubeb,0)
OPUSENC_LIBRARY = $(call soname,opusenc,0)
ICU_LIBRARY = $(call soname,icui18n,$(ICU_VERSION))

objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIB_SOURCES = $(wildcard lib/*/*.c lib/*/en/*.c lib/voice/import/*.c lib/kernel/$(FAMILY)/*.c)
PROGRAMS = $(patsubst cmd/%.c,$(BUILD)/bin/%,$(wildcard cmd/*.c))
VOICES = $(patsubst voices/%/card,$(BUILD)/share/tts/voices/%.voice,$(wildcard voices/*/card))
CATALOGUE = $(BUILD)/share/tts/voices/piper.tsv
NETWORKS = $(patsubst voices/english/%.net,$(BUILD)/%-net.o,$(wildcard voices/english/*.net))
PAGES = $(wildcard man/*.[1357])
LIBTTS = $(BUILD)/lib/libtts.a
LIBCMD = $(BUILD)/obj/libcmd.a
LINK = $(CC) $(FLAGS) $(LDFLAGS) -o $@ $< $(LIBCMD) $(LIBTTS) $(OWN_LIBS) $(COMMON_LIBS) $(SYSTEM_LIBS)

all: $(PROGRAMS) $(VOICES) $(CATALOGUE) $(LIBTTS) $(BUILD)/lib/pkgconfig/tts.pc

config.mk:
	./configure

# Holds the folders, and changes only when they do: so make install PREFIX=... works too.
$(BUILD)/folders: FORCE
	@mkdir -p $(@D)
	@echo '$(VOICEDIR) $(LIBDIR) $(INCLUDEDIR)' | cmp -s - $@ || echo '$(VOICEDIR) $(LIBDIR) $(INCLUDEDIR)' >$@

$(BUILD)/config.h: config.mk Makefile $(BUILD)/folders
	@mkdir -p $(@D)
	printf '#define TTS_%s "%s"\n' VERSION $(VERSION) VOICE_FOLDER '$(VOICEDIR)' \
	    SNDFILE_LIBRARY $(SNDFILE_LIBRARY) SOXR_LIBRARY $(SOXR_LIBRARY) CUBEB_LIBRARY $(CUBEB_LIBRARY) \
	    ICU_LIBRARY $(ICU_LIBRARY) OPUSENC_LIBRARY $(OPUSENC_LIBRARY) >$@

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
$(call objects,$(wildcard lib/voice/import/*.c)): | $(ONNX).h

$(BUILD)/%-net.o: voices/english/%.net
	@mkdir -p $(@D)
	{ echo '#include <stdint.h>' && echo '_Alignas(64) const uint64_t tts_$*_net[] = {' && \
	    od -An -v -tx8 $< | sed 's/[0-9a-f]\{16\}/0x&,/g' && echo '};'; } >$(@:.o=.c)
	$(CC) -std=c11 -fPIC -c -o $@ $(@:.o=.c)

$(LIBTTS): $(call objects,$(LIB_SOURCES)) $(ONNX).o $(NETWORKS)
$(LIBCMD): $(call objects,$(wildcard cmd/*/*.c cmd/*/*/*.c))
$(LIBTTS) $(LIBCMD):
	@mkdir -p $(@D)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/cmd/%.o $(LIBCMD) $(LIBTTS)
	@mkdir -p $(@D)
	$(LINK)
$(addprefix $(BUILD)/bin/,tts-g2p tts-say sd_tts) $(BUILD)/test/%: OWN_LIBS = $(ESPEAK_LIBS) $(LIBCMD)
$(BUILD)/bin/tts-book $(BUILD)/test/fuzz/book: OWN_LIBS = $(ESPEAK_LIBS) $(LIBCMD) $(BOOK_LIBS)
$(BUILD)/bin/tts-serve $(addprefix $(BUILD)/test/fuzz/,openai wyoming): OWN_LIBS = $(ESPEAK_LIBS) $(LIBCMD) -lmicrohttpd
$(BUILD)/bin/tts-dump: OWN_LIBS = -lpng
$(BUILD)/bin/tts-voice: OWN_LIBS = -lcurl -lmd

# A voice is its card, NULs up to a multiple of 64 bytes, and its networks.
define JOIN_VOICE
@mkdir -p $(@D)
{ cat $< && dd if=/dev/zero bs=$$((64 - $$(wc -c <$<) % 64)) count=1 2>/dev/null && \
    cat $(sort $(filter %.net,$^)); } >$@.part
mv $@.part $@
endef

.SECONDEXPANSION:
$(BUILD)/share/tts/voices/%.voice: voices/%/card $$(wildcard voices/$$*/*.net)
	$(JOIN_VOICE)

$(CATALOGUE): voices/piper.tsv
	@mkdir -p $(@D)
	cp $< $@

$(BUILD)/lib/pkgconfig/tts.pc: $(BUILD)/config.h
	@mkdir -p $(@D)
	printf '%s\n' 'prefix=$(PREFIX)' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: tts' \
	    'Description: Offline speech synthesis' 'Version: $(VERSION)' 'Cflags: -I$${includedir}' \
	    'Libs: -L$${libdir} -ltts -lespeak-ng -lutf8proc -lprotobuf-c -ljansson -lexpat $(SYSTEM_LIBS)' >$@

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
	install -m 644 $(LIBTTS) '$(DESTDIR)$(LIBDIR)'
	install -m 644 $(BUILD)/lib/pkgconfig/tts.pc '$(DESTDIR)$(LIBDIR)/pkgconfig'
	install -m 644 lib/tts.h '$(DESTDIR)$(INCLUDEDIR)'
	install -m 644 $(VOICES) $(CATALOGUE) '$(DESTDIR)$(VOICEDIR)'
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
	    $(foreach file,$(notdir $(VOICES) $(CATALOGUE)),'$(DESTDIR)$(VOICEDIR)/$(file)') \
	    $(foreach file,$(COMPLETED),'$(DESTDIR)$(BASHDIR)/$(file)') '$(DESTDIR)$(ZSHDIR)/_tts' \
	    $(foreach page,$(notdir $(PAGES)),'$(DESTDIR)$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(page)') \
	    '$(DESTDIR)$(LIBDIR)/libtts.a' '$(DESTDIR)$(LIBDIR)/pkgconfig/tts.pc' '$(DESTDIR)$(INCLUDEDIR)/tts.h'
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
