/* SPDX-License-Identifier: GPL-2.0-only */
/* The small vocabularies that every stage shares, with their names in the output. */
#ifndef CPUPERF_COUNTS_KINDS_H
#define CPUPERF_COUNTS_KINDS_H

enum core_type {
	CORE_ANY, /* a CPU with one core type, an event of no core, or a total */
	CORE_P,
	CORE_E,
	CORE_LP, /* the low-power island of a CPU with three core PMUs */
	NR_CORE_TYPES
};

/* From best to worst. The value is unknown from STATUS_NOT_COUNTED on. */
enum status {
	STATUS_OK,
	STATUS_SCALED,
	STATUS_APPROXIMATE,
	STATUS_SUSPECT,
	STATUS_NOT_COUNTED,
	STATUS_NOT_SUPPORTED,
	STATUS_NOT_PERMITTED,
	NR_STATUSES
};

/* "", "pcore", "ecore", "lpcore" */
extern const char *const core_type_names[NR_CORE_TYPES];
/* "", "cpu_core", "cpu_atom", "cpu_lowpower" */
extern const char *const core_type_pmus[NR_CORE_TYPES];
extern const char *const status_names[NR_STATUSES];

/* The place of `name` among `nr` names, ignoring case, or -1. */
int kind_by_name(const char *const *names, int nr, const char *name);

#endif
