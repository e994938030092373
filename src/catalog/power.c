// SPDX-License-Identifier: GPL-2.0-only
#include "catalog/power.h"

#include <stdbool.h>

#include "catalog/event.h"

#define POWER9_VERSION 0x4e
#define POWER10_VERSION 0x80
#define SCALE_UP 0x2000
#define REVISION 0x0f0f

/* What init_power9_pmu() bars on scale-out chips. */
static const struct blacklist {
	unsigned revision;
	const char *reason;
	uint32_t codes[16];
} blacklists[] = {
	{ 0x0201,
	  "Linux refuses some events on POWER9 DD2.1 scale-out chips.",
	  { 0x10134, 0x1f056, 0x100f4, 0x20112, 0x2d024, 0x3405e, 0x3e15c, 0x3f056, 0x3006c,
	    0x4e014, 0x4003c } },
	{ 0x0202,
	  "Linux refuses some events on POWER9 DD2.2 scale-out chips.",
	  { 0x1c058, 0x1c05a, 0x1c05c, 0x1d15c, 0x2c056, 0x2c05a, 0x2d152, 0x2d156, 0x2d15e,
	    0x3c056, 0x3d152, 0x3d156, 0x4003c, 0x4c056, 0x4c05a, 0x4c15e } },
};

static const char *blacklisted(unsigned long pvr, uint64_t code)
{
	if (pvr >> 16 != POWER9_VERSION || (pvr & SCALE_UP) || !code)
		return NULL;
	for (size_t i = 0; i < ARRAY_SIZE(blacklists); i++)
		for (size_t j = 0; j < ARRAY_SIZE(blacklists[i].codes); j++)
			if ((pvr & REVISION) == blacklists[i].revision &&
			    code == blacklists[i].codes[j])
				return blacklists[i].reason;
	return NULL;
}

/* As isa3XX_check_attr_config() and its callers. */
static bool has_reserved_field(unsigned long version, uint64_t code)
{
	static const uint32_t reserved_modes = 0x88888888 | 1 << 0x5 | 1 << 0x9 | 1 << 0xd |
					       1 << 0x19 | 1 << 0x1a | 1 << 0x1d | 1 << 0x1e;
	unsigned mode = (code >> 24) & 0x1f;

	if (version != POWER9_VERSION && version < POWER10_VERSION)
		return false;
	return (reserved_modes >> mode & 1) || mode == (version == POWER9_VERSION ? 0xc : 0x10) ||
	       ((code >> 32) & 0xf) == 0xf || ((code >> 36) & 0xf) == 0xf;
}

const char *power_refusal(const char *cpuid, uint64_t code)
{
	unsigned long pvr = cpuid ? strtoul(cpuid, NULL, 16) : 0;

	if (code & CODE_UNKNOWN)
		return NULL;
	if (((code >> 16) & 0xf) > 4 && code != 0x500fa && code != 0x600f4)
		return "Bits 16-19 of a POWER event code name PMC1 to 4; PMC5 counts only 0x500fa, and PMC6 only 0x600f4.";
	if (has_reserved_field(pvr >> 16, code))
		return "An event code has a reserved sample mode, or a threshold start or stop of 15.";
	return blacklisted(pvr, code);
}
