/* SPDX-License-Identifier: GPL-2.0-only */
/* An ELF file, through libelf, which must have been loaded. */
#ifndef CPUPERF_PROFILE_OBJECT_H
#define CPUPERF_PROFILE_OBJECT_H

#include "profile/elfutils.h"
#include "profile/symtab.h"

/* In hexadecimal; "" for none. The kernel reports ids of up to 20 bytes. */
struct build_id {
	char text[41];
};

struct object {
	Elf *elf;
	int fd; /* -1 for the vDSO */
	void *image; /* of the vDSO */
	uint64_t inode;
	struct build_id build_id;
	VEC(GElf_Phdr) segments; /* of code */
};

struct build_id build_id_from(const uint8_t *bytes, size_t size);

/* NULL unless it is a readable ELF file. */
struct object *object_open(const char *path);
struct object *object_open_vdso(void);
void object_close(struct object *object);

/* The separate debug information of the object at `path`, by build id or debug link; or NULL. */
struct object *object_open_debug(const struct object *object, const char *path,
				 const char *debug_dir);

bool object_has_section(const struct object *object, const char *name);

/* The address that the linker gave to the code at this offset in the file. */
bool object_address(const struct object *object, uint64_t offset, uint64_t *address);

/* Adds its functions, whose names last as long as the object. */
void object_add_symbols(const struct object *object, struct symtab *symtab);

#endif
