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

dnl NEED_HEADER(header, library, Debian package): all that are missing are named at once.
AC_DEFUN([NEED_HEADER], [AC_CHECK_HEADER([$1], [], [missing="$missing
  $2 (Debian: $3)"])])
missing=
NEED_HEADER([csv.h], [libcsv], [libcsv-dev])
NEED_HEADER([jansson.h], [jansson], [libjansson-dev])
NEED_HEADER([perfmon/pfmlib.h], [libpfm4], [libpfm4-dev])
NEED_HEADER([libelf.h], [libelf], [libelf-dev])
NEED_HEADER([elfutils/libdw.h], [libdw], [libdw-dev])
NEED_HEADER([libiberty/demangle.h], [libiberty], [libiberty-dev])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([install the development files of:$missing])])
PKG_CHECK_MODULES([CHECK], [check], [],
	[AC_MSG_ERROR([install pkg-config and the check test library (Debian: pkgconf check)])])

# No distribution packages libperf, so it comes from Linux's sources, with the event tables.
LINUX_PARTS="tools/lib/perf tools/lib/api/fd tools/lib/zalloc.c tools/include \
tools/arch/x86/include tools/arch/powerpc/include"
AC_SUBST([LINUX_PARTS])
AC_SUBST([LINUX_TABLES], [tools/perf/pmu-events/arch])

AC_ARG_WITH([linux],
	[AS_HELP_STRING([--with-linux=PATH],
		[tarball or tree of Linux 6.12, for libperf and the event tables
		 @<:@the copy in a release, else /usr/src/linux-source-6.12.tar.xz@:>@])],
	[], [with_linux=$srcdir/vendor/linux
	     test -d "$with_linux" || with_linux=/usr/src/linux-source-6.12.tar.xz])

unpack_linux() {
	for part in $LINUX_PARTS $LINUX_TABLES/x86 $LINUX_TABLES/powerpc; do
		set -- "$[]@" "*/$part"
	done
	rm -rf "$LINUX" && mkdir "$LINUX" &&
		XZ_OPT=-T0 tar -C "$LINUX" -xf "$with_linux" --strip-components=1 --touch \
			--no-same-owner --wildcards --no-wildcards-match-slash "$[]@"
}

AC_MSG_CHECKING([for Linux's sources])
AS_IF([test -d "$with_linux"], [LINUX=$with_linux],
      [test -f "$with_linux"], [
	LINUX=linux-unpacked
	origin=$(cksum <"$with_linux")
	AS_IF([test "$origin" != "$(cat $LINUX/origin 2>/dev/null)"], [
		unpack_linux || AC_MSG_ERROR([cannot unpack Linux's sources from $with_linux])
		echo "$origin" >$LINUX/origin])],
      [AC_MSG_ERROR([$with_linux does not exist. Install Debian's linux-source-6.12,
or name a tarball or tree of Linux 6.12 with --with-linux=PATH.])])
AC_MSG_RESULT([$with_linux])
for part in $LINUX_PARTS; do
	test -e "$LINUX/$part" || AC_MSG_ERROR([$with_linux is not Linux 6.12: it lacks $part])
done
grep -q perf_cpu_map__new_any_cpu "$LINUX/tools/lib/perf/include/perf/cpumap.h" ||
	AC_MSG_ERROR([the libperf in $with_linux is too old: use Linux 6.12])
AC_SUBST([LINUX])

AC_ARG_WITH([pmu-events],
	[AS_HELP_STRING([--with-pmu-events=DIR],
		[tools/perf/pmu-events/arch of a newer Linux, for its event tables])],
	[], [with_pmu_events=$LINUX/$LINUX_TABLES])
for PMU_EVENTS in "$with_pmu_events/$LINUX_TABLES" "$with_pmu_events/arch" "$with_pmu_events"; do
	test -f "$PMU_EVENTS/x86/mapfile.csv" && break
done
AS_IF([test ! -f "$PMU_EVENTS/x86/mapfile.csv" || test ! -f "$PMU_EVENTS/powerpc/mapfile.csv"],
	[AC_MSG_ERROR([$with_pmu_events lacks x86/mapfile.csv or powerpc/mapfile.csv:
give --with-pmu-events the $LINUX_TABLES of a Linux tree])])
AC_SUBST([PMU_EVENTS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
