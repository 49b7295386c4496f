#include "support/base/path.h"
#include "support/base/quoting.h"
#include "support/base/text.h"
#include "support/os/cleanup.h"
#include "support/os/legacy.h"
#include "support/os/os.h"
#include "support/os/wide_windows.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>

enum { GRACE_MILLISECONDS = 2000, PIPE_SIZE = 65536 };

static volatile HANDLE running_child, running_job;
static volatile LONG interrupted;

/* Runs on a thread of its own. The child shares the console, so it has had the same event. */
static BOOL WINAPI on_interruption(DWORD event) {
    (void)event;
    InterlockedExchange(&interrupted, 1);
    HANDLE child = running_child;
    if (child) {
        WaitForSingleObject(child, GRACE_MILLISECONDS);
        TerminateJobObject(running_job, STATUS_CONTROL_C_EXIT);
        WaitForSingleObject(child, GRACE_MILLISECONDS);
    }
    cleanup_run();
    ExitProcess(STATUS_CONTROL_C_EXIT);
}

void cleanup_watch_interruptions(void) {
    static bool watching;
    if (!watching)
        SetConsoleCtrlHandler(on_interruption, TRUE);
    watching = true;
}

static void set_kill_on_close(HANDLE job, bool kill) {
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {0};
    limits.BasicLimitInformation.LimitFlags =
        JOB_OBJECT_LIMIT_BREAKAWAY_OK | (kill ? JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE : 0);
    SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
}

/* Sets each variable in this process, which keeps the block sorted as Windows wants. Returns the changes that undo it.
 */
static struct strings apply_environment(struct strings changes) {
    struct strings undo = strings_from(changes.items, changes.count);
    for (size_t i = 0; i < changes.count; i++) {
        const char *change = changes.items[i], *value = strchr(change, '=');
        const char *name = text_copy(change, strcspn(change, "=")), *before = os_variable(name);
        undo.items[changes.count - 1 - i] = before ? text_format("%s=%s", name, before) : name;
        SetEnvironmentVariableW(wide_from_text(name), value ? wide_from_text(value + 1) : NULL);
    }
    return undo;
}

/* One output stream of the child. Anonymous pipes cannot be read while waiting for something else; named ones can. */
struct channel {
    enum os_stream stream;
    HANDLE source, sink;
    OVERLAPPED request;
    bool reading;
    char piece[PIPE_SIZE];
};

static HANDLE open_inheritable(const wchar_t *name, DWORD access) {
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    return CreateFileW(name, access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited, OPEN_EXISTING, 0, NULL);
}

static struct channel *channel_open(enum os_stream stream) {
    static unsigned serial;
    struct channel *channel = arena_allocate(sizeof *channel);
    const wchar_t *name = wide_from_text(text_format("\\\\.\\pipe\\vcwrap-%lu-%u-%llu", os_process_id(), serial++,
                                                     (unsigned long long)os_milliseconds()));
    channel->stream = stream;
    channel->source = CreateNamedPipeW(name, PIPE_ACCESS_INBOUND | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
                                       PIPE_REJECT_REMOTE_CLIENTS, 1, PIPE_SIZE, PIPE_SIZE, 0, NULL);
    channel->sink = open_inheritable(name, GENERIC_WRITE | FILE_READ_ATTRIBUTES);
    channel->request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (channel->source == INVALID_HANDLE_VALUE || channel->sink == INVALID_HANDLE_VALUE || !channel->request.hEvent)
        fail("cannot make a pipe: %s", os_error());
    return channel;
}

static void channel_request(struct channel *channel) {
    channel->reading = ReadFile(channel->source, channel->piece, sizeof channel->piece, NULL, &channel->request) ||
                       GetLastError() == ERROR_IO_PENDING;
}

/* Completes the pending read, and returns the number of bytes passed on. */
static DWORD channel_relay(struct channel *channel, const struct os_command *command) {
    DWORD size = 0;
    if (!channel->reading || !GetOverlappedResult(channel->source, &channel->request, &size, TRUE))
        size = 0;
    channel->reading = false;
    if (size)
        command->on_output(command->context, channel->stream, (struct bytes){channel->piece, size});
    return size;
}

/* Passes on what the pipe holds now, and no more: a helper may go on writing to it. */
static void channel_close(struct channel *channel, const struct os_command *command) {
    if (channel->reading)
        CancelIo(channel->source);
    channel_relay(channel, command);
    DWORD waiting = 0;
    PeekNamedPipe(channel->source, NULL, 0, NULL, &waiting, NULL);
    for (DWORD done = 0, size = 1; size && done < waiting; done += size) {
        channel_request(channel);
        size = channel_relay(channel, command);
    }
    CloseHandle(channel->source);
    CloseHandle(channel->request.hEvent);
}

static void watch(const struct os_command *command, struct channel *channels[2]) {
    uint64_t deadline = os_milliseconds() + command->timeout;
    for (int i = 0; i < 2 && channels[i]; i++)
        channel_request(channels[i]);
    for (;;) {
        HANDLE handles[3] = {running_child};
        struct channel *owners[3] = {NULL};
        DWORD count = 1;
        for (int i = 0; i < 2 && channels[i]; i++) {
            owners[count] = channels[i];
            handles[count] = channels[i]->request.hEvent;
            count += channels[i]->reading;
        }
        DWORD ready = WaitForMultipleObjects(count, handles, FALSE, command->timeout ? 50 : INFINITE);
        if (ready == WAIT_OBJECT_0 || ready == WAIT_FAILED)
            return;
        if (command->timeout && os_milliseconds() > deadline) {
            TerminateJobObject(running_job, 1);
            TerminateProcess(running_child, 1);
        }
        if (ready < count) {
            channel_relay(owners[ready], command);
            channel_request(owners[ready]);
        }
    }
}

/* A child gets a standard handle only if it is inheritable. */
static HANDLE own_stream(DWORD which) {
    HANDLE stream = GetStdHandle(which);
    SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return stream;
}

/* The pipe is large enough to hold all of the input. */
static HANDLE open_input(struct bytes input) {
    if (!input.data)
        return open_inheritable(L"NUL", GENERIC_READ);
    HANDLE source, sink;
    DWORD written = 0;
    if (!CreatePipe(&source, &sink, &(SECURITY_ATTRIBUTES){sizeof(SECURITY_ATTRIBUTES), NULL, TRUE},
                    (DWORD)input.size + PIPE_SIZE) ||
        (input.size && !WriteFile(sink, input.data, (DWORD)input.size, &written, NULL)))
        fail("cannot make a pipe: %s", os_error());
    CloseHandle(sink);
    return source;
}

/* No prefix lifts the limit on the length of a working directory. */
static const wchar_t *working_directory(const char *directory) {
    if (!directory)
        return NULL;
    const wchar_t *full = wide_from_text(path_with_backslashes(path_absolute(directory)));
    return wcslen(full) < MAX_PATH - 1 ? full
                                       : wide_from_text(path_with_backslashes(os_short_path(path_absolute(directory))));
}

static bool start(const struct os_command *command, struct channel *channels[2], PROCESS_INFORMATION *process) {
    bool own_input = command->no_input || command->input.data;
    STARTUPINFOW startup = {
        .cb = sizeof startup,
        .dwFlags = STARTF_USESTDHANDLES,
        .hStdInput = own_input ? open_input(command->input) : own_stream(STD_INPUT_HANDLE),
        .hStdOutput = channels[0] ? channels[0]->sink : own_stream(STD_OUTPUT_HANDLE),
        .hStdError = channels[1] ? channels[1]->sink : own_stream(STD_ERROR_HANDLE),
    };
    struct strings argv = strings_from(command->argv.items, command->argv.count);
    argv.items[0] = path_with_backslashes(argv.items[0]);
    struct strings undo = apply_environment(command->environment);
    bool started = CreateProcessW(
        wide_from_path(argv.items[0]), wide_from_text(quoting_join(QUOTING_WINDOWS, argv, " ")), NULL, NULL, TRUE,
        CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT, NULL, working_directory(command->directory), &startup, process);
    DWORD cause = GetLastError();
    apply_environment(undo);
    if (own_input)
        CloseHandle(startup.hStdInput);
    for (int i = 0; i < 2 && channels[i]; i++)
        CloseHandle(channels[i]->sink);
    SetLastError(cause);
    return started;
}

struct os_result os_run(const struct os_command *command) {
    struct channel *channels[2] = {NULL, NULL};
    for (int i = 0; i < 2 && command->on_output; i++)
        channels[i] = channel_open(i ? OS_STDERR : OS_STDOUT);
    cleanup_watch_interruptions();
    PROCESS_INFORMATION process;
    bool started = start(command, channels, &process);
    DWORD cause = GetLastError(), status = 1;
    if (started) {
        running_job = CreateJobObjectW(NULL, NULL);
        running_child = process.hProcess;
        set_kill_on_close(running_job, true);
        AssignProcessToJobObject(running_job, process.hProcess);
        ResumeThread(process.hThread);
        CloseHandle(process.hThread);
        watch(command, channels);
        if (interrupted)
            Sleep(INFINITE); /* the handler's thread ends the process */
        GetExitCodeProcess(process.hProcess, &status);
        /* mspdbsrv.exe serves other compiles too, so it may outlive this one. */
        set_kill_on_close(running_job, false);
        running_child = NULL;
        CloseHandle(running_job);
        CloseHandle(process.hProcess);
    }
    for (int i = 0; i < 2 && channels[i]; i++)
        channel_close(channels[i], command);
    SetLastError(cause);
    return (struct os_result){started, (int)status, 0};
}

void os_become(const struct os_command *command) {
    struct os_result result = os_run(command);
    if (result.started)
        os_exit_like(result);
}

void os_exit_like(struct os_result result) {
    os_exit(result.status);
}
