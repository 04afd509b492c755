# make            builds $(BUILD)/qsweep
# make test       runs the tests; make lint, the static checks; make bench, the timings
BUILD ?= build
CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wformat=2 -Wno-format-nonliteral \
    $(if $(WERROR),-Werror)
SANITIZERS = -fsanitize=address,undefined -fno-sanitize-recover=all

LUA ?= $(firstword $(foreach name,lua5.4 lua-5.4 lua54 lua5.3 lua-5.3 lua53 lua,\
    $(shell pkg-config --exists $(name) 2>/dev/null && echo $(name))))
LUA := $(LUA)
LUA_CFLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LUA) 2>/dev/null))
LUA_LIBS := $(or $(shell pkg-config --libs $(LUA) 2>/dev/null),-llua)
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -I. -ffunction-sections $(LUA_CFLAGS) -pthread $(WARNINGS) $(CPPFLAGS)
LIBS = -Wl,--gc-sections $(LUA_LIBS) -lcsv -lm -pthread

SOURCES := $(sort $(shell find common aggregate runner -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded_files.o
EMBEDDED := $(sort $(shell find -L lua templates sites kernels -type f ! -name '.*' ! -name '*~'))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*_test.c))

.PHONY: all setup demo test test-sycl lint bench unit-tests sanitized clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:

all: $(BUILD)/qsweep

$(BUILD)/qsweep: $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# The list is a file of its own so that removing an embedded file also rebuilds the table.
$(BUILD)/embedded.list: FORCE
	@mkdir -p $(@D)
	@echo $(EMBEDDED) | cmp -s - $@ || echo $(EMBEDDED) >$@

$(BUILD)/embedded_files.o: $(BUILD)/embedded.list $(EMBEDDED) tools/embed
	@tools/embed $(EMBEDDED) >$(@:.o=.c)
	$(CC) $(COMPILE_FLAGS) -c -o $@ $(@:.o=.c)

unit-tests: $(UNIT_TESTS)

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(filter-out %/main.o,$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' all unit-tests

# `make setup demo` and `make setup test` build in a new make, which finds the packages just installed.
JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
AFTER_SETUP = $(filter setup,$(MAKECMDGOALS))

setup:
	tools/setup $(if $(filter test lint,$(MAKECMDGOALS)),test)

demo: | $(AFTER_SETUP)
	@$(MAKE) -s $(JOBS) all
	$(BUILD)/qsweep run membench --site local --dir $(BUILD)/demo --format table

test: | $(AFTER_SETUP)
	@$(MAKE) -s $(JOBS) all sanitized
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
