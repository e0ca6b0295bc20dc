#include "dynamic/specialise/specialiser.h"

static int count_declarations(const Path *path)
{
    int count = 0;
    FOR_EACH (MatlabFile, file, path->files)
        count += list_length(file->remarks);
    return count;
}

Specialised *specialise(Specialisation *job, Diagnostics *diags)
{
    Findings findings = {list_copy(job->outer_globals), list_new()};
    for (;;) {
        Specialiser s = {job,
                         job->path,
                         diags,
                         NEW(Specialised, job->mode, list_new(), list_new(), list_new(), job->is_wide),
                         &findings,
                         .globals = map_new_by_text(),
                         .kept_names = map_new_by_text(),
                         .copies = map_new(),
                         .reaches = map_new(),
                         .refused = map_new()};
        /* A directive holds for the calls that were met before its file was. */
        int declarations = count_declarations(job->path);
        specialise_head(&s);
        if (s.must_restart || count_declarations(job->path) > declarations)
            continue;
        FOR_EACH (const char, name, findings.active_globals)
            list_add(s.program->active_globals, global_named(&s, name));
        s.program->global_suffix = global_suffix(&s);
        return s.program;
    }
}
