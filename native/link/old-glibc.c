/* Lets the library load on systems as old as glibc 2.17, by supplying three functions that a recent
 * build of GLib or json-c calls and that glibc lacks there. */
#include <errno.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

ssize_t getrandom(void *buffer, size_t length, unsigned flags);
int close_range(unsigned first, unsigned last, int flags);
int fcntl64(int descriptor, int command, ...);

/* If Linux is too old for this system call, it fails and json-c reads /dev/urandom. */
ssize_t getrandom(void *buffer, size_t length, unsigned flags)
{
    return syscall(SYS_getrandom, buffer, length, flags);
}

/* GLib calls this only when it starts a program, as the `ballast` command does for Java. After
 * ENOSYS it closes the descriptors one by one. */
int close_range(unsigned first, unsigned last, int flags)
{
    (void)first, (void)last, (void)flags;
    errno = ENOSYS;
    return -1;
}

/* On a 64-bit system, fcntl64 is the same system call as fcntl. */
int fcntl64(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    return (int)syscall(SYS_fcntl, descriptor, command, argument);
}
