#include "runner/execute/program.h"

#include "common/child.h"
#include "common/files.h"
#include "common/job/records.h"
#include "common/memory.h"
#include "runner/execute/system.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

/* Samples start close together, so that a short task is measured too. */
enum {
    FIRST_SAMPLE_NANOSECONDS = 2000000,
    LONGEST_SAMPLE_NANOSECONDS = 50000000,
};

static uint64_t anonymous_memory_of(long pid)
{
    static const char label[] = "RssAnon:";
    char *status_path = format_string("/proc/%ld/status", pid);
    char *status = read_whole_file(status_path, NULL);
    char *children = children_of(pid);
    const char *line = status ? strstr(status, label) : NULL;
    uint64_t bytes = line ? strtoull(line + strlen(label), NULL, 10) << 10 : 0;
    long child;
    for (char *rest = children; rest && (child = strtol(rest, &rest, 10)) > 0;)
        bytes += anonymous_memory_of(child);
    free(children);
    free(status);
    free(status_path);
    return bytes;
}

/* The program inherits it. */
static int create_progress_file(void)
{
    int fd = memory_file_create();
    if (ftruncate(fd, sizeof(struct progress)) != 0 || fcntl(fd, F_SETFD, 0) != 0)
        fail_errno("cannot make a file in memory");
    char *path = format_string("/proc/self/fd/%d", fd);
    setenv("SPILLGRAM_PROGRESS", path, true);
    free(path);
    return fd;
}

static double seconds_in(struct timeval time)
{
    return (double)time.tv_sec + (double)time.tv_usec * 1e-6;
}

static void watch(const struct program *program, pid_t child, int progress_fd,
                  struct program_result *result)
{
    sigset_t child_ended;
    sigemptyset(&child_ended);
    sigaddset(&child_ended, SIGCHLD);
    sigprocmask(SIG_BLOCK, &child_ended, NULL);
    struct timespec pause = {.tv_nsec = FIRST_SAMPLE_NANOSECONDS};
    struct rusage usage;
    int status;
    pid_t ended;
    while ((ended = wait4(child, &status, WNOHANG, &usage)) == 0) {
        sigtimedwait(&child_ended, NULL, &pause);
        pause.tv_nsec = (long)min_u64((uint64_t)pause.tv_nsec * 2, LONGEST_SAMPLE_NANOSECONDS);
        uint64_t memory_bytes = anonymous_memory_of(child);
        result->peak_memory_bytes = max_u64(result->peak_memory_bytes, memory_bytes);
        struct progress progress;
        if (pread(progress_fd, &progress, sizeof progress, 0) == sizeof progress)
            program->observe(program->context, progress, memory_bytes);
    }
    if (ended < 0)
        fail_errno("cannot wait for %s", program->command.bytes);
    result->status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    result->cpu_seconds = seconds_in(usage.ru_utime) + seconds_in(usage.ru_stime);
    if (result->peak_memory_bytes == 0)
        result->peak_memory_bytes = (uint64_t)usage.ru_maxrss << 10;
}

static pid_t start(const struct program *program, int input, int output, int messages)
{
    const char *name = program->command.bytes;
    char *path = format_string("%s/%s", program->bin_directory, name);
    struct string_list argv = string_list_of(name, program->command.length);
    argv.items[0] = *name == '/' ? name : path;
    string_list_add(&argv, NULL);
    pid_t child = child_start(argv.items, input, output, messages);
    free(argv.items);
    free(path);
    return child;
}

struct program_result program_run(const struct program *program)
{
    int input = *program->input_path ? open(program->input_path, O_RDONLY | O_CLOEXEC)
                                     : memory_file_create();
    if (input < 0)
        fail_errno("cannot read %s", program->input_path);
    int output = memory_file_create(), messages = memory_file_create();
    int progress = create_progress_file();
    struct program_result result = {0};
    watch(program, start(program, input, output, messages), progress, &result);
    close(input);
    close(progress);
    unsetenv("SPILLGRAM_PROGRESS");
    result.output = memory_file_take(output, NULL);
    result.messages = memory_file_take(messages, NULL);
    return result;
}

void program_result_free(struct program_result *result)
{
    free(result->output);
    free(result->messages);
}
