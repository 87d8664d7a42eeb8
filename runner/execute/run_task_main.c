#include "common/fail.h"
#include "common/options.h"
#include "lib/base/bytes.h"
#include "runner/execute/system.h"
#include "runner/execute/worker.h"
#include "runner/graph/board.h"

#include <unistd.h>

int main(int argc, char **argv)
{
    uint64_t number = NO_TASK;
    const struct option_spec options[] = {
        {"--number N", OPTION_NUMBER, &number, OPTIONAL, "the task; by default, all pending ones"},
    };
    const struct command_spec command = {
        .usage = "run-task [--number N]",
        .summary =
            "Runs a task that plan-tasks has listed in the current work directory, once its\n"
            "inputs are made, and writes its marker. Messages go to stdout.",
        .example = "parallel run-task --number {} < .spillgram/run/pending",
        .options = options,
        .option_count = LENGTH_OF(options),
    };
    options_parse(&command, argc, argv);
    helper_start();
    /* Apart from GNU parallel's own messages, which are on stderr. */
    dup2(STDOUT_FILENO, STDERR_FILENO);
    const struct graph graph = board_open();
    if (number == NO_TASK)
        worker_run_all(&graph);
    else if (number < graph.count.tasks && graph.tasks[number].state == TASK_PENDING)
        worker_run_task(&graph, &graph.tasks[number]);
    else
        fail_usage("no such task is pending");
}
