/* What vcwrap and its two Windows programs, in the folder `windows`, agree on. The parent starts a program and waits
 * for it. The agent is a DLL that is loaded into the program and its descendants. Neither is a debugger, for which a
 * program would behave differently, and would pay at each exception and thread.
 *
 *   parent.exe run TRAITS PROGRAM ARGUMENT...   writes the report
 *   parent.exe symbols                          reads lines of MODULE, OFFSET; writes lines of FUNCTION, FILE, LINE
 *   parent.exe trial                            see trials.c
 *
 * All text is UTF-8, with tabs between the fields of a line, and numbers in decimal. */
#pragma once

/* Below drive C. */
#define PARENT_FOLDER "windows/vcwrap"
#define PARENT_FILE "parent.exe"
#define AGENT_FILE "vcwrap-agent.dll"
#define REPORT_FILE "report"
/* Once this file exists, the parent reports the stack of each thread, and ends the program. */
#define STOP_FILE "stop"

/* The folders in which the debugger looks for sources, as a Windows search path. */
#define SOURCE_ROOTS_VARIABLE "VCWRAP_SOURCE_ROOTS"

/* The letters of TRAITS. */
#define TRAIT_DEBUG_RUNTIME "d" /* what its C runtime tells a debugger can fail the run */
#define TRAIT_DISPLAY "v"       /* someone can answer a dialog */
#define TRAIT_APART "a"         /* Ctrl-C reaches only the parent, which passes it on */

/* The first field of each line of the report, and the others. */
#define REPORT_STATUS "status"       /* Windows' exit code; the program's process */
#define REPORT_UNSTARTED "unstarted" /* Windows' error */
#define REPORT_KILLED "killed"       /* the program ended, although no Windows process had asked for that */
#define REPORT_NO_AGENT "alone"      /* the agent is absent or has no hooks, so a kill may have gone unnoticed */
#define REPORT_LOST "lost"           /* the process, one of whose threads ended in that way */
#define REPORT_TEXT "text"           /* a line of a dialog, or of a report of the debug runtime */
#define REPORT_STACK "stack"         /* the kind; process; thread; its exit code; exception; two of its parameters */
#define REPORT_FRAME "frame"         /* the module, or nothing; offset; that of the function's start, or 0 */

/* The kinds of stack. */
#define STACK_CRASH "crash"     /* an exception that nothing handled */
#define STACK_HANDLED "handled" /* a fault that the program survived */
#define STACK_ENDING "ending"   /* the program ends itself, with a status that may mean abort() */
#define STACK_DIALOG "dialog"
#define STACK_REPORT "report" /* of the debug runtime, after which the program goes on */
#define STACK_STOPPED "stopped"

/* What a trial changes in the system folder, what it then prints, and what it adds if NTLM works. */
#define TRIAL_FILES "overwritten.trial", "deleted.trial", "moved.trial", "protected.trial"
#define TRIAL_DONE "tried;"
#define TRIAL_NTLM "NTLM works"
