# SPDX-License-Identifier: GPL-2.0-only
AC_INIT([cpuperf], [0.1.0])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([foreign subdir-objects -Wall -Wno-portability no-dist-gzip dist-xz tar-ustar])
AM_SILENT_RULES([yes])
AC_CANONICAL_HOST
AC_PROG_CC
AC_PROG_AWK
AM_PROG_AR
AC_PROG_RANLIB

AC_ARG_VAR([CC_FOR_BUILD], [C compiler for the catalog generator, which runs during the build])
AS_IF([test "$cross_compiling" = yes], [: "${CC_FOR_BUILD:=cc}"], [: "${CC_FOR_BUILD:=$CC}"])

AS_CASE([$host_cpu],
	[x86_64 | i?86], [LINUX_ARCH=x86],
	[powerpc64*], [LINUX_ARCH=powerpc],
	[AC_MSG_ERROR([cpuperf runs on x86 and POWER, not on $host_cpu])])
AC_SUBST([LINUX_ARCH])

AC_CHECK_HEADER([csv.h], [], [AC_MSG_ERROR([libcsv is missing (Debian: libcsv-dev)])])
AC_CHECK_HEADER([jansson.h], [], [AC_MSG_ERROR([jansson is missing (Debian: libjansson-dev)])])
AC_CHECK_HEADER([perfmon/pfmlib.h], [], [AC_MSG_ERROR([libpfm4 is missing (Debian: libpfm4-dev)])])
AC_CHECK_HEADER([libelf.h], [], [AC_MSG_ERROR([libelf is missing (Debian: libelf-dev)])])
PKG_CHECK_MODULES([CHECK], [check])

AC_ARG_WITH([linux],
	[AS_HELP_STRING([--with-linux=PATH], [tarball or tree of Linux 6.12, for libperf])],
	[], [with_linux=/usr/src/linux-source-6.12.tar.xz])
AS_IF([test -d "$with_linux"], [LINUX=$(cd "$with_linux" && pwd)], [
	LINUX=$PWD/linux
	test -d linux || {
		mkdir linux && tar -C linux -I 'xz -T0' -xf "$with_linux" --strip-components=1 \
			--wildcards '*/tools/lib/*' '*/tools/include/*' '*/tools/arch/*' \
			'*/tools/perf/pmu-events/arch/*'
	} || AC_MSG_ERROR([cannot unpack $with_linux])])
AC_SUBST([LINUX])
AC_ARG_WITH([pmu-events],
	[AS_HELP_STRING([--with-pmu-events=DIR], [a newer tools/perf/pmu-events/arch])],
	[], [with_pmu_events=$LINUX/tools/perf/pmu-events/arch])
AC_SUBST([PMU_EVENTS], [$with_pmu_events])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
