"""Try a student's TODOs on recorded cases. The kit has a copy of all but `cases`.

    attempts, lab_attempts, judges    what was returned, held against what was expected
    mistakes, errors                  what to call a fault, and how to explain it
    sandbox                           starts and stops the student's process
    worker, loading, probes, lab_calls, rounds    run in that process

There `kmeans` is the student's kit, which may be of another release. So those last five import
nothing from it but the student's classes, and import each other by relative names.
"""
