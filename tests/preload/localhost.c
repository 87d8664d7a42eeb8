/* Calls this machine "localhost". Slurm's programs listen on the address of the machine's name, so
 * this keeps them on loopback. */
#include <stdio.h>
#include <unistd.h>

int gethostname(char *name, size_t length)
{
    snprintf(name, length, "localhost");
    return 0;
}
