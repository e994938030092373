/* SPDX-License-Identifier: GPL-2.0-only */
#include "profile/object.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

struct build_id build_id_from(const uint8_t *bytes, size_t size)
{
	struct build_id id = { "" };

	for (size_t i = 0; i < size && 2 * size < sizeof(id.text); i++)
		snprintf(&id.text[2 * i], 3, "%02x", bytes[i]);
	return id;
}

static void read_notes(struct object *object, Elf_Data *data)
{
	size_t at = 0, name, content;
	GElf_Nhdr note;

	while (data && (at = elfutils.gelf_getnote(data, at, &note, &name, &content))) {
		const uint8_t *bytes = data->d_buf;

		if (note.n_type == NT_GNU_BUILD_ID && note.n_namesz == sizeof(ELF_NOTE_GNU) &&
		    memcmp(bytes + name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0)
			object->build_id = build_id_from(bytes + content, note.n_descsz);
	}
}

/* Steps through the sections, from NULL to NULL. */
static Elf_Scn *next_section(const struct object *object, Elf_Scn *section, GElf_Shdr *header)
{
	section = elfutils.elf_nextscn(object->elf, section);
	return section && elfutils.gelf_getshdr(section, header) ? section : NULL;
}

static const char *section_name(const struct object *object, const GElf_Shdr *header)
{
	const char *name = NULL;
	size_t names;

	if (elfutils.elf_getshdrstrndx(object->elf, &names) == 0)
		name = elfutils.elf_strptr(object->elf, names, header->sh_name);
	return name ? name : "";
}

static Elf_Scn *find_section(const struct object *object, const char *name)
{
	Elf_Scn *section = NULL;
	GElf_Shdr header;

	while ((section = next_section(object, section, &header)))
		if (header.sh_type != SHT_NOBITS &&
		    strcmp(section_name(object, &header), name) == 0)
			break;
	return section;
}

bool object_has_section(const struct object *object, const char *name)
{
	return find_section(object, name);
}

/* Takes over the object, and returns it if it is ELF. */
static struct object *read_headers(struct object *object)
{
	GElf_Phdr segment;
	GElf_Shdr header;
	size_t nr;

	if (!object->elf || elfutils.elf_getphdrnum(object->elf, &nr) < 0) {
		object_close(object);
		return NULL;
	}
	for (int i = 0; (size_t)i < nr && elfutils.gelf_getphdr(object->elf, i, &segment); i++)
		if (segment.p_type == PT_LOAD && segment.p_flags & PF_X)
			vec_add(&object->segments, segment);
	for (Elf_Scn *section = NULL; (section = next_section(object, section, &header));)
		if (header.sh_type == SHT_NOTE)
			read_notes(object, elfutils.elf_getdata(section, NULL));
	return object;
}

struct object *object_open(const char *path)
{
	struct object *object;
	struct stat status;

	if (stat(path, &status) < 0 || !S_ISREG(status.st_mode))
		return NULL;
	object = mem_alloc(1, sizeof(*object));
	object->inode = status.st_ino;
	object->fd = open(path, O_RDONLY | O_CLOEXEC);
	/* Not mapped: the workload may truncate the file, and that would be SIGBUS. */
	object->elf = elfutils.elf_begin(object->fd, ELF_C_READ, NULL);
	return read_headers(object);
}

struct object *object_open_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const ElfW(Ehdr) *header = (const void *)getauxval(AT_SYSINFO_EHDR);
	struct object *object;
	size_t size;

	if (!header)
		return NULL;
	size = header->e_shoff + (size_t)header->e_shnum * header->e_shentsize;
	object = mem_alloc(1, sizeof(*object));
	object->fd = -1;
	object->image = memcpy(mem_alloc(size, 1), header, size);
	object->elf = elfutils.elf_memory(object->image, size);
	return read_headers(object);
}

void object_close(struct object *object)
{
	if (!object)
		return;
	elfutils.elf_end(object->elf);
	if (object->fd >= 0)
		close(object->fd);
	vec_free(&object->segments);
	free(object->image);
	free(object);
}

/* The CRC-32 that a debug link holds. */
static uint32_t checksum(int fd)
{
	uint32_t table[256], crc = UINT32_MAX;
	uint8_t bytes[1 << 16];
	ssize_t size;

	for (uint32_t i = 0; i < ARRAY_SIZE(table); i++) {
		table[i] = i;
		for (int bit = 0; bit < 8; bit++)
			table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
	}
	for (off_t at = 0; (size = pread(fd, bytes, sizeof(bytes), at)) > 0; at += size)
		for (ssize_t i = 0; i < size; i++)
			crc = crc >> 8 ^ table[(crc ^ bytes[i]) & 0xff];
	return ~crc;
}

/* Another build's debug information would give wrong names. It frees the path. */
static struct object *open_companion(const struct object *object, char *path, uint32_t crc)
{
	struct object *debug = object_open(path);

	free(path);
	if (debug && object_has_section(debug, ".symtab") &&
	    (*object->build_id.text ? strcmp(debug->build_id.text, object->build_id.text) == 0 :
				      checksum(debug->fd) == crc))
		return debug;
	object_close(debug);
	return NULL;
}

static struct object *follow_debug_link(const struct object *object, const char *path,
					const char *debug_dir)
{
	const char *const places[][2] = { { "", "" }, { "", ".debug/" }, { debug_dir, "" } };
	Elf_Data *link = elfutils.elf_getdata(find_section(object, ".gnu_debuglink"), NULL);
	int folder = (int)(basename(path) - path);
	struct object *debug = NULL;
	uint32_t crc;

	if (!link || link->d_size <= sizeof(crc) ||
	    !memchr(link->d_buf, '\0', link->d_size - sizeof(crc)))
		return NULL;
	memcpy(&crc, (char *)link->d_buf + link->d_size - sizeof(crc), sizeof(crc));
	for (size_t i = 0; i < ARRAY_SIZE(places) && !debug; i++)
		debug = open_companion(object,
				       mem_printf("%s%.*s%s%s", places[i][0], folder, path,
						  places[i][1], (char *)link->d_buf),
				       crc);
	return debug;
}

struct object *object_open_debug(const struct object *object, const char *path,
				 const char *debug_dir)
{
	const char *id = object->build_id.text;
	struct object *debug = NULL;

	if (*id)
		debug = open_companion(
			object, mem_printf("%s/.build-id/%.2s/%s.debug", debug_dir, id, id + 2), 0);
	return debug ? debug : follow_debug_link(object, path, debug_dir);
}

bool object_address(const struct object *object, uint64_t offset, uint64_t *address)
{
	vec_each(segment, &object->segments) {
		if (offset - segment->p_offset < segment->p_filesz) {
			*address = offset - segment->p_offset + segment->p_vaddr;
			return true;
		}
	}
	return false;
}

/* Of aliases, prefer what a caller writes: "malloc" to "__libc_malloc" or "__GI___libc_malloc". */
static int rank_of(const GElf_Sym *entry, const char *name)
{
	size_t underscores = strspn(name, "_"), length = strlen(name);

	return (entry->st_size > 0) << 20 | (GELF_ST_BIND(entry->st_info) != STB_LOCAL) << 16 |
	       (underscores < 3 ? 3 - (int)underscores : 0) << 12 |
	       (length < 256 ? 256 - (int)length : 0);
}

static void add_function(const struct object *object, const GElf_Sym *entry, size_t names,
			 struct symtab *symtab)
{
	struct symbol symbol = { entry->st_value, entry->st_size, .sized = entry->st_size > 0 };
	int type = GELF_ST_TYPE(entry->st_info);
	GElf_Shdr home;

	/* Assembly code often has neither a type nor a size. */
	if ((type != STT_FUNC && type != STT_GNU_IFUNC && type != STT_NOTYPE) ||
	    !elfutils.gelf_getshdr(elfutils.elf_getscn(object->elf, entry->st_shndx), &home) ||
	    !(home.sh_flags & SHF_EXECINSTR) || symbol.start - home.sh_addr >= home.sh_size)
		return;
	symbol.name = elfutils.elf_strptr(object->elf, names, entry->st_name);
	if (!symbol.name || !*symbol.name)
		return;
	if (!symbol.sized)
		symbol.size = home.sh_addr + home.sh_size - symbol.start;
	symbol.rank = rank_of(entry, symbol.name);
	vec_add(&symtab->symbols, symbol);
}

void object_add_symbols(const struct object *object, struct symtab *symtab)
{
	unsigned table = object_has_section(object, ".symtab") ? SHT_SYMTAB : SHT_DYNSYM;
	GElf_Shdr header;
	GElf_Sym entry;

	for (Elf_Scn *section = NULL; (section = next_section(object, section, &header));) {
		Elf_Data *data =
			header.sh_type == table ? elfutils.elf_getdata(section, NULL) : NULL;

		if (strncmp(section_name(object, &header), ".plt", 4) == 0)
			vec_add(&symtab->symbols, (struct symbol){ header.sh_addr, header.sh_size,
								   "[plt]", 0, true });
		/* In a stripped file, a symbol with no size would swallow the unnamed code after
		 * it. */
		for (int i = 0; data && elfutils.gelf_getsym(data, i, &entry); i++)
			if (entry.st_size || table == SHT_SYMTAB)
				add_function(object, &entry, header.sh_link, symtab);
	}
}
