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
