# SPDX-License-Identifier: GPL-2.0-only
# One make run. Each directory's Makemodule.am adds its sources, tests and manual pages.

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src
AM_CFLAGS = -std=gnu11 -Wall -Wextra -Wno-unused-parameter -Wshadow -Wmissing-prototypes
ARFLAGS = cr

bin_PROGRAMS = cpuperf
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LIBRARIES = libcore.a
lib_LIBRARIES =
dist_man_MANS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap LICENSES debian/changelog debian/control debian/copyright debian/docs \
	debian/cpuperf.lintian-overrides debian/examples debian/rules debian/source/format
EXTRA_PROGRAMS =
e2e_tests =

# libcore.a is everything but the command line; core_libs is what it needs.
libcore_a_SOURCES =
nodist_libcore_a_SOURCES =
libcore_a_LIBADD =
core_libs = -lcsv -ljansson -lm

cpuperf_SOURCES =
cpuperf_LDADD = libcore.a $(core_libs)

include tests/Makemodule.am
include src/base/Makemodule.am
include src/counts/Makemodule.am
include src/formula/Makemodule.am
include src/machine/Makemodule.am
include src/catalog/Makemodule.am
include src/hpm/Makemodule.am
include src/model/Makemodule.am
include src/plan/Makemodule.am
include src/collect/Makemodule.am
include src/doctor/Makemodule.am
include src/profile/Makemodule.am
include src/region/Makemodule.am
include src/import/Makemodule.am
include src/analyze/Makemodule.am
include src/compare/Makemodule.am
include src/render/Makemodule.am
include src/cli/Makemodule.am
include events/Makemodule.am
include topdown/Makemodule.am
include tests/fake/Makemodule.am
include tests/fuzz/Makemodule.am
include examples/Makemodule.am
include bench/Makemodule.am
include man/Makemodule.am
include completion/Makemodule.am

# A release carries the parts of Linux that it needs, so it builds without the kernel's sources.
vendor = $(distdir)/vendor/linux
dist-hook:
	$(MKDIR_P) $(vendor)/$(LINUX_TABLES)
	tar -C $(LINUX) -cf - $(LINUX_PARTS) | tar -C $(vendor) -xf -
	chmod -R u+w $(vendor)
	cp -R $(PMU_EVENTS)/x86 $(PMU_EVENTS)/powerpc $(vendor)/$(LINUX_TABLES)

distclean-local:
	rm -rf linux-unpacked
