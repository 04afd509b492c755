# `make` builds $(BUILD)/qsweep. docs/install.md and docs/architecture.md explain the other targets.
BUILD ?= build
# Each of these saves a few percent where the compiler and the linker have it.
if_accepted = $(shell program=$$(mktemp); echo 'int main(void) { return 0; }' | \
    $(CC) -Werror $(1) -x c -o "$$program" - 2>/dev/null && echo $(1); rm -f "$$program")
ifeq ($(origin CFLAGS),undefined)
CFLAGS := -O2 -g $(call if_accepted,-flto=auto) $(call if_accepted,-mstringop-strategy=libcall)
endif
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wformat=2 -Wno-format-nonliteral \
    $(if $(WERROR),-Werror)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*QSWEEP_VERSION "\(.*\)"/\1/p' cli/help.h)

include tools/libraries.mk

COMPILE_FLAGS := -std=c11 -D_GNU_SOURCE -I. $(LIBRARY_FLAGS) -pthread $(WARNINGS) $(CPPFLAGS)
LIBS = $(LIBRARIES) -lm -pthread

SOURCES := $(sort $(shell find common aggregate runner cli -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o $(LIBRARY_OBJECTS)
EMBEDDED := $(sort $(shell find -L lua templates sites kernels -type f ! -name '.*' ! -name '*~'))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))

.PHONY: all static install dist docs setup demo test test-sycl lint bench unit-tests sanitized thread-sanitized clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/qsweep

$(BUILD)/qsweep: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

static: $(BUILD)/static/qsweep

$(BUILD)/static/qsweep: $(OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -static -s -o $@ $^ $(LIBS)

# Objects are made again when the compiler or its flags change, as from one Lua to another.
$(BUILD)/flags: FORCE
	@mkdir -p $(@D)
	@echo '$(CC) $(LIBRARY_FLAGS) $(CFLAGS)' | cmp -s - $@ || echo '$(CC) $(LIBRARY_FLAGS) $(CFLAGS)' >$@

$(BUILD)/%.o: %.c $(BUILD)/flags
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The list is a file of its own so that removing an embedded file also rebuilds the table.
$(BUILD)/embedded.list: FORCE
	@mkdir -p $(@D)
	@echo $(EMBEDDED) | cmp -s - $@ || echo $(EMBEDDED) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded.list $(EMBEDDED) tools/embed
	@tools/embed $(EMBEDDED) >$(@:.o=.c)
	$(CC) $(COMPILE_FLAGS) -c -o $@ $(@:.o=.c)

PROGRAM = $(BUILD)/$(if $(filter static,$(MAKECMDGOALS)),static/)qsweep
SHARE = $(DESTDIR)$(PREFIX)/share

install: $(PROGRAM)
	install -D -m 755 $(PROGRAM) '$(DESTDIR)$(PREFIX)/bin/qsweep'
	@set -e; put() { $(PROGRAM) help --as $$1 >$(BUILD)/help.$$1; install -vD -m 644 $(BUILD)/help.$$1 "$$2"; }; \
	put man '$(SHARE)/man/man1/qsweep.1'; put bash '$(SHARE)/bash-completion/completions/qsweep'; \
	put zsh '$(SHARE)/zsh/site-functions/_qsweep'; put lua '$(SHARE)/qsweep/lua/qsweep.lua'
	{ echo '#%Module'; echo 'set prefix {$(PREFIX)}'; cat tools/modulefile.in; } >$(BUILD)/modulefile
	install -D -m 644 $(BUILD)/modulefile '$(SHARE)/modulefiles/qsweep/$(VERSION)'
	install -D -m 644 -t '$(SHARE)/doc/qsweep' README.md LICENSE CHANGELOG.md
	cp -R docs examples '$(SHARE)/doc/qsweep'

DISTRIBUTED = Makefile README.md LICENSE CHANGELOG.md .ci .clang-format .clang-tidy .luacheckrc .luarc.json \
    aggregate bench cli common docs examples kernels lua runner sites templates tests tools

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/qsweep-$(VERSION).tar.gz --sort=name --owner=0 --group=0 --exclude=runs \
	    --transform 's,^,qsweep-$(VERSION)/,S' $(DISTRIBUTED)

docs: $(BUILD)/qsweep
	$< help --as markdown >docs/reference.md

unit-tests: $(UNIT_TESTS)

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(filter-out %/main.o,$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' all unit-tests

thread-sanitized:
	$(MAKE) BUILD=$(BUILD)/thread-sanitized CFLAGS='-O1 -g -fsanitize=thread' all

# `make setup demo` and `make setup test` build in a new make, which finds the packages just installed.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

setup:
	tools/setup $(if $(filter test lint,$(MAKECMDGOALS)),test)

demo: | $(AFTER_SETUP)
	@$(MAKE) -s $(JOBS) all
	$(BUILD)/qsweep run membench --site local --dir $(BUILD)/demo --format table

test: | $(AFTER_SETUP)
	@$(MAKE) -s $(JOBS) all sanitized thread-sanitized
	@tests/run $(BUILD) $(TESTS)

test-sycl: all
	@QSWEEP=$(abspath $(BUILD))/qsweep tests/run $(BUILD) tests/sycl/*.bats

lint: | $(AFTER_SETUP)
	@tools/lint $(BUILD) $(COMPILE_FLAGS)

BENCHES ?= $(wildcard bench/*.sh)
bench: all
	@set -e; for bench in $(BENCHES); do echo "# $$bench"; QSWEEP=$(abspath $(BUILD))/qsweep bash $$bench; done

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(UNIT_TESTS:=.d)
