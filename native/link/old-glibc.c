/* Three functions that a recent build of GLib or json-c calls, and that glibc 2.17 lacks. */
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t getrandom(void *buffer, size_t length, unsigned flags);
int close_range(unsigned first, unsigned last, int flags);
int fcntl64(int descriptor, int command, ...);

/* json-c reads /dev/urandom where the kernel is too old for this. */
ssize_t getrandom(void *buffer, size_t length, unsigned flags)
{
    return syscall(SYS_getrandom, buffer, length, flags);
}

/* Only for starting programs, which Ballast never does. */
int close_range(unsigned first, unsigned last, int flags)
{
    (void)first, (void)last, (void)flags;
    errno = ENOSYS;
    return -1;
}

/* On a 64-bit system it is fcntl. */
int fcntl64(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
}
