/* The `ballast` command: finds the subcommand, parses its options, and sets the exit status. */
#include "cli/command.h"
#include "cli/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

#define EXIT_USAGE 2

/* Each NAME here is the `ballast_NAME_command` of NAME.c. */
// clang-format off
#define COMMANDS(COMMAND) \
    COMMAND(survey) \
    COMMAND(check) \
    COMMAND(verify) \
    COMMAND(table) \
    COMMAND(replay) \
    COMMAND(report)
// clang-format on

#define DECLARE(name) extern const BallastCommand ballast_##name##_command;
#define ADDRESS(name) &ballast_##name##_command,
COMMANDS(DECLARE)
static const BallastCommand *const commands[] = {COMMANDS(ADDRESS)};

static int fail(const GError *error)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ballast_text_line(out, "%s: %s", g_get_prgname(), error->message);
    g_printerr("%s", out->str);
    if (error->domain != G_OPTION_ERROR)
        return EXIT_FAILURE;
    g_printerr("Try '%s --help'.\n", g_get_prgname());
    return EXIT_USAGE;
}

static int run_command(const BallastCommand *command, int argc, char **argv)
{
    g_autofree gchar *name = g_strconcat("ballast ", command->name, NULL);
    g_set_prgname(name);

    gboolean json = FALSE;
    g_auto(GStrv) operands = NULL;
    const GOptionEntry common[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "Print the result as JSON", NULL},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &operands, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GOptionContext) context = g_option_context_new(command->operands);
    g_option_context_set_summary(context, command->summary);
    g_option_context_set_description(context, command->details);
    g_option_context_add_main_entries(context, command->options, NULL);
    g_option_context_add_main_entries(context, common, NULL);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return fail(error);
    if (command->operands && *command->operands != '[' && !operands)
        g_set_error(&error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "expected %s",
                    command->operands);
    else if (operands && !command->operands)
        g_set_error(&error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "unexpected argument '%s'",
                    operands[0]);
    else if (command->run(operands ? operands : (gchar *[]){NULL}, json, &error))
        return EXIT_SUCCESS;
    return error ? fail(error) : EXIT_FAILURE;
}

static gchar *list_commands(void)
{
    GString *out = g_string_new("Commands:");
    for (gsize i = 0; i < G_N_ELEMENTS(commands); i++)
        g_string_append_printf(out, "\n  %-8s %s", commands[i]->name, commands[i]->summary);
    return g_string_free(out, FALSE);
}

static int dispatch(int argc, char **argv)
{
    for (gsize i = 0; argc > 1 && i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(argv[1], commands[i]->name))
            return run_command(commands[i], argc - 1, argv + 1);

    g_set_prgname("ballast");
    gboolean version = FALSE;
    const GOptionEntry options[] = {
        {"version", 0, 0, G_OPTION_ARG_NONE, &version, "Print the version", NULL},
        G_OPTION_ENTRY_NULL,
    };
    g_autofree gchar *summary = list_commands();
    g_autoptr(GOptionContext) context = g_option_context_new("COMMAND");
    g_option_context_set_strict_posix(context, TRUE);
    g_option_context_set_summary(context, summary);
    g_option_context_set_description(context,
                                     "Each command has its own --help, and --json.\n"
                                     "Exit status: 0 fine, 1 faults found or failure, 2 usage.");
    g_option_context_add_main_entries(context, options, NULL);

    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error))
        return fail(error);
    if (version) {
        printf("ballast %s\n", BALLAST_VERSION);
        return EXIT_SUCCESS;
    }
    if (argc > 1)
        g_set_error(&error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "unknown command '%s'", argv[1]);
    else
        g_set_error(&error, G_OPTION_ERROR, G_OPTION_ERROR_FAILED, "expected a command");
    return fail(error);
}

int main(int argc, char **argv)
{
    /* Not LC_ALL: a decimal comma would break JSON and SVG. */
    (void)setlocale(LC_CTYPE, "");
    int status = dispatch(argc, argv);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    g_printerr("%s: cannot write to standard output\n", g_get_prgname());
    return EXIT_FAILURE;
}
