"""Try a student's TODOs on recorded cases. The kit has a copy of all but `cases`.

    attempts, lab_attempts, judges    what was returned, held against what was expected
    lab_judging                       the same, where a lab's author judges it
    mistakes, errors, lab_diagnosis   what to call a fault, and how to explain it
    cells, lab_files, lab_runs        a lab's copies and answers, and the order of its cells
    sandbox                           starts and stops the student's process

The rest run in that process: `worker` takes the requests, `probes` call the classes, and
`lab_shell` runs a lab's cells. There `kmeans` is the student's kit, which may be of another
release. So they import nothing from it but the classes, and import each other by relative names.
"""
