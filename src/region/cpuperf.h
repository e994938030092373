/* SPDX-License-Identifier: MIT */
/* Marks regions of a program for `cpuperf stat --regions` and `cpuperf topdown --regions`. */
#ifndef CPUPERF_H
#define CPUPERF_H

#ifdef __cplusplus
extern "C" {
#endif

/*
 * A region runs from a begin to the end of the same name on the same thread. Regions nest. The
 * name is read only during the call. Neither call can fail or changes errno; without the tool
 * they do nothing. See cpuperf(3).
 */
void cpuperf_begin(const char *name);
void cpuperf_end(const char *name);

/* The rest serves these two: a call into a shared library would cost more than the branch. */
#ifdef __GNUC__
extern int cpuperf_wanted; /* until the first marker finds that there is no tool */
void cpuperf_mark(const char *name, int begins);

#ifndef CPUPERF_MARKER
#define CPUPERF_MARKER extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#endif

CPUPERF_MARKER void cpuperf_begin(const char *name)
{
	if (__builtin_expect(__atomic_load_n(&cpuperf_wanted, __ATOMIC_RELAXED), 0))
		cpuperf_mark(name, 1);
}

CPUPERF_MARKER void cpuperf_end(const char *name)
{
	if (__builtin_expect(__atomic_load_n(&cpuperf_wanted, __ATOMIC_RELAXED), 0))
		cpuperf_mark(name, 0);
}
#endif

#ifdef __cplusplus
}

/* A region that ends with the enclosing block. The name must last as long. */
class cpuperf_region
{
      public:
	explicit cpuperf_region(const char *name) : name_(name)
	{
		cpuperf_begin(name_);
	}
	~cpuperf_region()
	{
		cpuperf_end(name_);
	}

      private:
	cpuperf_region(const cpuperf_region &);
	cpuperf_region &operator=(const cpuperf_region &);
	const char *name_;
};
#endif

#endif
