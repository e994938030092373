/* SPDX-License-Identifier: GPL-2.0-only */
#include "import/import.h"

#include <math.h>
#include <stdio.h>

#include "unit.h"

/* "TIME [SCOPE LABEL] CORE/NAME[INSTANCE]=COUNT@PERCENT#GROUP ... | ", leaving out what is usual.
 */
struct dump {
	char text[2048];
	FILE *out;
	bool groups;
};

static void dump_reading(struct dump *dump, const struct counter *counter,
			 const struct reading *reading)
{
	fprintf(dump->out, "%s%s%s", core_type_names[counter->core], counter->core ? "/" : "",
		counter->name);
	if (counter->instance)
		fprintf(dump->out, "[%d]", counter->instance - 1);
	if (reading->status == STATUS_OK)
		fprintf(dump->out, "=%.15Lg", reading->count);
	else
		fprintf(dump->out, "=%s", status_names[reading->status]);
	if (reading->status == STATUS_OK && reading->running_ns < reading->enabled_ns)
		fprintf(dump->out, "@%.2f", 100 * reading->running_ns / reading->enabled_ns);
	if (dump->groups)
		fprintf(dump->out, "#%d", counter->group);
	fputc(' ', dump->out);
}

static int take(void *context, const struct recording *recording, const struct counts *counts,
		struct error *err)
{
	struct dump *dump = context;

	if (!isnan(counts->time_s))
		fprintf(dump->out, "%g ", counts->time_s);
	vec_each(scope, &counts->scopes) {
		if (*scope->name)
			fprintf(dump->out, "[%s%s%s] ", scope->name, scope->label ? " " : "",
				scope->label ? scope->label : "");
		for (size_t i = 0; i < scope->readings.nr; i++)
			if (scope->readings.at[i].present)
				dump_reading(dump, &recording->counters.at[i],
					     &scope->readings.at[i]);
	}
	fputs("| ", dump->out);
	return 0;
}

/* The dump, then "inflated", the CPU and the notes; or the error. */
static const char *import(struct dump *dump, const char *text)
{
	struct recording *recording = recording_new();
	struct input input;
	struct error err;

	dump->out = fmemopen(dump->text, sizeof(dump->text), "w");
	input_open_memory(&input, "f", text, strlen(text));
	if (import_input(&input, &(struct import_options){ 0 }, recording,
			 &(struct counts_sink){ take, dump }, &err) < 0)
		fprintf(dump->out, "error %s", err.text);
	fprintf(dump->out, "%s%s", recording->inflated ? "inflated" : "",
		recording->platform.cpu ? recording->platform.cpu : "");
	vec_each(note, &recording->notes)
		fprintf(dump->out, "(%s)", *note);
	fclose(dump->out);
	input_close(&input);
	recording_free(recording);
	return dump->text;
}

#define HEADING " Performance counter stats for './a':\n\n"
#define ALL_CPUS " Performance counter stats for 'system wide':\n\n"

struct import_case {
	const char *what, *text, *dump; /* a dump that ends in "..." is only its start */
};

static const struct import_case text_cases[] = {
	{ "perf 4, among the workload's output",
	  "12 files\n  7  main.c\nname,value\nDone" HEADING
	  "       1500.250000      task-clock (msec)         #    0.998 CPUs utilized\n"
	  "     4,000,000,001      cycles                    #    2.666 GHz          [50.10%]\n"
	  "1000 iterations\n"
	  "     2,000,000,000      instructions              #    0.50  insns per cycle\n"
	  "                                                  #    0.42  stalled cycles per insn (75.00%)\n"
	  "   <not supported>      stalled-cycles-backend\n\n"
	  "       1.500000000 seconds time elapsed\n\n 9      cycles\n",
	  "task-clock=1500.25 cycles=4000000001@50.10 instructions=2000000000@75.00 "
	  "stalled-cycles-backend=not_supported duration_time=1500000000 | " },
	{ "German, repeated",
	  " Performance counter stats for './a' (5 runs):\n"
	  "  1.070,25 msec task-clock  #  3,939 CPUs utilized  ( +-  3,23% )\n"
	  "  6.112      cs             #  1,991 K/sec          ( +-  0,68% )  (40,50%)\n"
	  "  0,750 +- 0,030 seconds time elapsed  ( +-  3,92% )\n",
	  "task-clock=1070.25 cs=6112@40.50 duration_time=750000000 | (the counts are perf's means of 5 runs)" },
	{ "a clock in ns, units, user and system time",
	  HEADING " 2,500,000      task-clock\n 12.50 Joules power/energy-pkg/\n"
		  " 1,001000000 seconds time elapsed\n 0.25 seconds user\n 0.5 seconds sys\n",
	  "task-clock=2.5 power/energy-pkg/=12.5 duration_time=1001000000 user_time=250000000 "
	  "system_time=500000000 | " },
	{ "a CI log's margin",
	  "2031-05-06T07:08:09.1234567Z " HEADING
	  "2031-05-06T07:08:10.7654321Z   1,234  cycles:u\n",
	  "cycles:u=1234 | " },
	{ "a quoted mail, in colour", "> >  1,234  cycles  # \033[31m 1.5\033[m GHz  (10.00%)\n",
	  "cycles=1234@10.00 | " },
	{ "a mail's comments, no-break spaces and wrapped lines",
	  HEADING "\u00a0 1,234\u00a0\u00a0 cycles   (50.00%)  <--- look\n 5  cs  <== too many\n"
		  " 6  faults  BAD\n 7  branches\n(25.00%)\n",
	  "cycles=1234@50.00 cs=5 faults=6 branches=7@25.00 | " },
	{ "the share of a hidden top-down event is not the count's",
	  HEADING
	  "  10  branch-misses  #  1.0% of all branches\n  TopdownL1 (cpu_atom)  #  1.0 %  tma_retiring\n"
	  "  #  2.0 %  tma_backend_bound  (60.00%)\n",
	  "branch-misses=10 | (perf printed top-down percentages without their counts..." },
	{ "a task on a hybrid",
	  HEADING " 100  cpu_core/cycles/u  (70.00%)\n 50  cpu_atom/cycles:u/  (30.00%)\n"
		  " 7  branches [cpu_atom]  (30.00%)\n",
	  "pcore/cycles:u=100@70.00 ecore/cycles:u=50@30.00 ecore/branches=7@30.00 | inflated" },
	{ "CPUs, with one elapsed time",
	  ALL_CPUS "CPU0  1 000  cycles\nCPU1  2 000  cycles\nCPU0  50 ns  duration_time\n"
		   "CPU1  50 ns  duration_time\n",
	  "cycles=3000 duration_time=50 [cpu:0] cycles=1000 duration_time=50 "
	  "[cpu:1] cycles=2000 duration_time=50 | " },
	{ "a core of the other type adds nothing",
	  ALL_CPUS
	  "S0-D0-C0  2  10  cpu_core/cycles/\nS0-D0-C8  0  <not counted>  cpu_core/cycles/\n",
	  "pcore/cycles=10 [core:S0-D0-C0] pcore/cycles=10 [core:S0-D0-C8] pcore/cycles=not_counted | " },
	{ "a socket that had no turn leaves no total",
	  ALL_CPUS "S0  8  10  cycles  (50.00%)\nS1  8  <not counted>  cycles  (0.00%)\n",
	  "cycles=not_counted [socket:S0] cycles=10@50.00 [socket:S1] cycles=not_counted | " },
	{ "threads",
	  HEADING " Web Content-12  5  cs\n 7z-3-13  6  cs\n idle-14  <not counted>  cs\n",
	  "cs=11 [thread:12 Web Content] cs=5 [thread:13 7z-3] cs=6 [thread:14 idle] cs=not_counted | " },
	{ "cgroups can nest", ALL_CPUS " 5      cs     /a\n 3      cs     /a/b\n",
	  "[cgroup:/a] cs=5 [cgroup:/a/b] cs=3 | " },
	{ "intervals and their summary",
	  "#  time  counts unit events\n 0.100000000  5      cs\n50% 0.200000000  6      cs\n" HEADING
	  " 11      cs\n",
	  "0.1 cs=5 duration_time=100000000 | 0.2 cs=6 duration_time=100000000 | cs=11 | " },
	{ "an excerpt's first interval has no known length",
	  " 7.000000000  5      cs\n 8.000000000  6      cs\n",
	  "7 cs=5 | 8 cs=6 duration_time=1000000000 | " },
	{ "two measurements", HEADING " 5  cs\n Performance counter stats for './b':\n 7  cs\n",
	  "[run:1 ./a] cs=5 [run:2 ./b] cs=7 | (f holds 2 measurements..." },
	{ "names that only one model has",
	  HEADING " 5  pm_cmplu_stall_bru\n 6  pm_cmplu_stall_dflong\n",
	  "pm_cmplu_stall_bru=5 pm_cmplu_stall_dflong=6 | power9(..." },
	{ "names that many have", HEADING " 5  uops_issued.any\n",
	  "uops_issued.any=5 | (the file does not say which CPU..." },
	{ "cut off in a count", HEADING " 5  cs\n 1,234,5", "error f:4: the file is cut off..." },
	{ "cut off in a name", HEADING " 5  cs\n 1,234  instruc",
	  "error f:4: the file is cut off..." },
	{ "cut off in a share", HEADING " 5  cs  (4", "error f:3: the file is cut off..." },
	{ "cut off before a share", HEADING " 5  cycles  (40.00%)\n 6  branches  # 1",
	  "error f:4: the file is cut off..." },
	{ "no last line end", HEADING " 5  cs", "cs=5 | (f:3: the line has no end..." },
	{ "overflow", HEADING " 18,446,744,073,709,551,616  cycles\n",
	  "error f:3: the count of cycles, '18,446,744,073,709,551,616', overflows..." },
	{ "only ratios", HEADING " insn per cycle\n 1.50\n", "error f has no counts. perf's..." },
};

static const struct import_case csv_cases[] = {
	{ "terms with commas, and noise", "5,,cpu/event=0x3c,umask=0/u,1.50%,2000,50.00,,\n",
	  "cpu/event=0x3c,umask=0/u=5@50.00 | (the file does not say which CPU..." },
	{ "decimal commas between commas",
	  "Done1,25,msec,task-clock,3,10%,1250000,100,00,0,CPUs utilized\n7,,cs,0,00%,9000,50,00,,\n",
	  "task-clock=1.25 cs=7@50.00 | " },
	{ "capitals", "7,,CPU_CORE/CYCLES/U,9000,100.00\n", "pcore/CYCLES:u=7 | inflated" },
	{ "the workload's words within a row",
	  "1.000000000;5;;faults;9000;100.00\n1.000000000;Done7;;cs;9000;100.00\n",
	  "1 faults=5 cs=7 | " },
	{ "perf 4.0", "1.500000,,task-clock\n7,,cs\n", "task-clock=1.5 cs=7 | " },
	{ "the workload's own table first", "a;b\n1;;x.y\n7\t\tcs\t9000\t100.00\t\t\n3,4\n",
	  "cs=7 | " },
	{ "blanks", "<not counted>  cycles 0 0.00  \n7  cs 9000 100.00 1.0 /sec\n",
	  "cycles=not_counted cs=7 | " },
	{ "sockets in intervals",
	  "1.000000000;S0;4;7;;cs;9000;100.00\n1.000000000;S1;4;8;;cs;9000;100.00\n",
	  "1 cs=15 [socket:S0] cs=7 [socket:S1] cs=8 | " },
	{ "a lone cgroup is the total", "7,,cs,web,9000,100.00,,\n", "cs=7 [cgroup:web] cs=7 | " },
	{ "shares that no task could have",
	  "7,,cpu_core/cycles/,9000,100.00\n8,,cpu_atom/cycles/,9000,100.00\n",
	  "pcore/cycles=7 ecore/cycles=8 | " },
	{ "shares that a task could have",
	  "7,,cpu_core/cycles/,6000,60.00\n8,,cpu_atom/cycles/,4000,40.00\n",
	  "pcore/cycles=7@60.00 ecore/cycles=8@40.00 | inflated" },
	{ "appended runs",
	  "1.50,msec,task-clock,9000,100.00\n7,,cs,9000,100.00\n2.50,msec,task-clock,9000,100.00\n",
	  "[run:1] task-clock=1.5 cs=7 [run:2] task-clock=2.5 | (f holds 2..." },
	{ "a crash in an interval",
	  "1.000000000,7,,cs,9000,100.00\n1.000000000,8,,faults,9000,100.00\n"
	  "2.000000000,9,,cs,9000,100.00\n2.000000000,1",
	  "1 cs=7 faults=8 duration_time=1000000000 | (f:4: the file is cut off; only its whole..." },
	{ "a crash between lines",
	  "1.000000000,7,,cs,9000,100.00\n1.000000000,8,,faults,9000,100.00\n"
	  "2.000000000,9,,cs,9000,100.00\n",
	  "1 cs=7 faults=8 duration_time=1000000000 | (f:3: the file is cut off..." },
	{ "time goes back", "2.000000000,7,,cs,9000,100.00\n1.000000000,7,,cs,9000,100.00\n",
	  "error f:2: the time goes back..." },
	{ "a ragged row", "7,,cs,9000,100.00,,\n8,,cycles\n", "error f:2: the row is damaged..." },
	{ "a row without its count", ",,cycles,9000,100.00,,\n7,,cs,9000,100.00,,\n",
	  "error f:1: the row is damaged..." },
	{ "a negative count", "-7,,cs,9000,100.00,,\n", "error f:1: the count of cs is negative" },
};

static const struct import_case json_cases[] = {
	{ "decimal commas, nan and a stray comma",
	  "{\"cpu\" : \"1\", \"counter-value\" : \"7,000000\", \"unit\" : \"\", \"event\" : \"cs\", "
	  "\"event-runtime\" : 900, \"pcnt-running\" : 50,00, \"metric-value\" : -nan, }\n",
	  "cs=7@50.00 [cpu:1] cs=7@50.00 | " },
	{ "no closing brace",
	  "{\"counter-value\" : \"<not counted>\", \"event\" : \"cs\", \"pcnt-running\" : 0.00, \n",
	  "cs=not_counted | " },
	{ "reformatted as an array",
	  "[\n  {\n    \"interval\": 1.5,\n    \"counter-value\": \"7.000000\",\n"
	  "    \"event\": \"cpu\\/slots\\/\"\n  }\n]\n",
	  "1.5 cpu/slots/=7 | ..." },
	{ "cut off", "{\"counter-value\" : \"7.000000\", \"event\" : \"c",
	  "error f:1: the file is cut off..." },
};

static const struct import_case table_cases[] = {
	{ "a spreadsheet's",
	  "My run\n\nValue;Event;Note\n\"1.234\";cycles;\n0,5;task-clock;x\nn/a;cs;\n9;Total\n",
	  "cycles=1234 task-clock=0.5 cs=not_counted | " },
	{ "no header, and blanks", "cycles   1,234,567\ninstructions 89\n",
	  "cycles=1234567 instructions=89 | " },
	{ "Markdown", "| name | value |\n|---|--:|\n| cycles | 5 |\n", "cycles=5 | " },
	{ "core types", "name,core,value\ncycles,pcore,5\ncycles,ecore,6\n",
	  "pcore/cycles=5 ecore/cycles=6 | " },
	{ "ambiguous", "name;value\ncycles;1.234\n",
	  "error f:2: the count of cycles, '1.234', could be..." },
	{ "ragged", "name,value\ncycles,1,234\n", "error f:2: the row has 3 fields, not 2..." },
	{ "twice", "name,value\ncycles,1\nCYCLES,2\n", "error f:3: CYCLES is on line 2 too..." },
	{ "our results", "time,scope,core,kind,name,value\n,,,count,cycles,1\n",
	  "error f:1: these are results..." },
	{ "a row by chance", "see fig.2, 3\nlib.c 12\nand\nso\non\n", "error f has no counts..." },
	{ "compressed", "\x1f\x8b\x08", "error f is compressed..." },
	{ "prose", "Dear all,\nit is slow.\n", "error f has no counts that cpuperf knows..." },
};

static const struct import_case gpu_cases[] = {
	{ "old titles",
	  "Index,KernelName,gpu-id,grd,obj,HIT[0],HIT[1],Busy,BeginNs,EndNs\n"
	  "4,\"f(a, b)\",0,64,0x7f,1,2,12.125,1700000000000000001,1700000000000000008\n",
	  "[dispatch:4 f(a, b)] HIT[0]=1 HIT[1]=2 Busy=12.125 duration_ns=7 | " },
	{ "no ids or names, and line numbers",
	  "a title\n1\tDispatch_ID\tKernel_Name\twave_size_1\tWAVES\n2\t\t\t64\t5\n3\t\t\t64\t\n",
	  "[dispatch:0] WAVES=5 | [dispatch:1] WAVES=not_counted | " },
	{ "a row for each counter",
	  "Dispatch_Id,Kernel_Name,Counter_Name,Counter_Value\n1,f,A,1\n1,f,B,2e1\n1,f,A,3\n2,g,B,4\n",
	  "[dispatch:1 f] A=4 B=20 | [dispatch:2 g] B=4 | " },
	{ "times that a spreadsheet rounded", "Index,BeginNs,EndNs\n0,1.41008E+15,1.41008E+15\n",
	  "[dispatch:0] duration_ns=not_counted | (f: some dispatches have no duration..." },
	{ "ragged", "Index,KernelName,A\n0,f\n",
	  "error f:2: the row has 2 fields, but the header has 3" },
	{ "overflow", "Index,KernelName,A\n0,f,99999999999999999999\n",
	  "error f:2: A in column 3, '99999999999999999999', overflows..." },
	{ "cut off in a time", "Index,BeginNs,EndNs\n0,1000,10",
	  "error f:2: the dispatch ends before..." },
};

static const struct import_case group_cases[] = {
	{ "by share, for each core type",
	  ALL_CPUS " 1  cpu_core/cycles/  (50.00%)\n 2  cpu_atom/cycles/  (40.00%)\n"
		   " 3  cpu_core/branches/  (50.00%)\n 4  cpu_core/cycles/  (49.00%)\n",
	  "pcore/cycles=1@50.00#0 ecore/cycles=2@40.00#1 pcore/branches=3@50.00#0 "
	  "pcore/cycles=4@49.00#2 | " },
	{ "by run time", "1,,cycles,5001,50.00\n2,,branches,5002,50.00\n",
	  "cycles=1@50.00#0 branches=2@50.00#1 | " },
	{ "equal shares part at the metric before a name comes again",
	  HEADING " 1  branches  # 1 a_b  (50.00%)\n 2  cycles  (50.00%)\n"
		  " 3  instructions  # 1 c_d  (50.00%)\n 4  cycles  (50.00%)\n",
	  "branches=1@50.00#0 cycles=2@50.00#0 instructions=3@50.00#1 cycles=4@50.00#1 | " },
};

static void check(const struct import_case *c, bool groups)
{
	struct dump dump = { .groups = groups };
	const char *got = import(&dump, c->text), *dots = strstr(c->dump, "...");

	ck_assert_msg(dots ? strncmp(got, c->dump, (size_t)(dots - c->dump)) == 0 :
			     strcmp(got, c->dump) == 0,
		      "%s: got '%s'", c->what, got);
}

TEST_ROWS(reads_perf_text, text_cases)
{
	check(&text_cases[_i], false);
}

TEST_ROWS(reads_perf_csv, csv_cases)
{
	check(&csv_cases[_i], false);
}

TEST_ROWS(reads_perf_json, json_cases)
{
	check(&json_cases[_i], false);
}

TEST_ROWS(reads_tables, table_cases)
{
	check(&table_cases[_i], false);
}

TEST_ROWS(reads_rocprof, gpu_cases)
{
	check(&gpu_cases[_i], false);
}

TEST_ROWS(finds_groups, group_cases)
{
	check(&group_cases[_i], true);
}
