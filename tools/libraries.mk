# Finds the libraries, or builds them from their sources. docs/install.md explains the variables.
.DEFAULT_GOAL := all

ifdef LUA_SRC
LUA_FOLDER := $(dir $(firstword $(wildcard $(LUA_SRC)/lua.h $(LUA_SRC)/src/lua.h)))
$(if $(LUA_FOLDER),,$(error LUA_SRC: there is no lua.h in $(LUA_SRC)))
LUA_FILES := $(filter-out lua.c luac.c ltests.c loadlib.c linit.c,$(notdir $(wildcard $(LUA_FOLDER)l*.c)))
LIBRARY_OBJECTS += $(LUA_FILES:%.c=$(BUILD)/lua-library/%.o)
LIBRARY_FLAGS += -isystem $(LUA_FOLDER)
else
LUA ?= $(firstword $(foreach name,lua5.4 lua-5.4 lua54 lua5.3 lua-5.3 lua53 lua,\
    $(shell pkg-config --exists $(name) 2>/dev/null && echo $(name))))
LUA := $(LUA)
LIBRARY_FLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LUA) 2>/dev/null))
LIBRARIES := $(or $(shell pkg-config --libs $(LUA) 2>/dev/null),-llua)
endif

ifdef CSV_SRC
$(if $(wildcard $(CSV_SRC)/libcsv.c),,$(error CSV_SRC: there is no libcsv.c in $(CSV_SRC)))
LIBRARY_OBJECTS += $(BUILD)/csv-library/libcsv.o
LIBRARY_FLAGS += -isystem $(CSV_SRC)
else
LIBRARIES += -lcsv
endif

# The sources of json-c need its own cmake build, which writes two of its headers.
ifdef JSON_SRC
$(if $(wildcard $(JSON_SRC)/json_tokener.c),,$(error JSON_SRC: there is no json_tokener.c in $(JSON_SRC)))
JSON_BUILD = $(BUILD)/json-library
LIBRARY_FLAGS += -isystem $(JSON_SRC) -isystem $(JSON_BUILD)
LIBRARIES += $(JSON_BUILD)/libjson-c.a
$(BUILD)/flags: | $(JSON_BUILD)/libjson-c.a
$(JSON_BUILD)/libjson-c.a:
	cmake -S $(JSON_SRC) -B $(JSON_BUILD) -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF \
	    -DDISABLE_WERROR=ON -DDISABLE_EXTRA_LIBS=ON >/dev/null
	+cmake --build $(JSON_BUILD) --target json-c >/dev/null
else
LIBRARY_FLAGS += $(patsubst -I%,-isystem %,$(shell pkg-config --cflags json-c 2>/dev/null))
LIBRARIES += $(or $(shell pkg-config --libs json-c 2>/dev/null),-ljson-c)
endif

$(BUILD)/lua-library/%.o: $(LUA_FOLDER)%.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -DLUA_USE_POSIX -c -o $@ $<

$(BUILD)/csv-library/%.o: $(CSV_SRC)/%.c
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -I$(CSV_SRC) -c -o $@ $<
