# Parameters for every launch file and for `inquire run`. To change one, copy this file and pass it
# as `params_file:=` or `--params-file`. docs/ros.md lists them all.
/**/query_generator:
  ros__parameters:
    # What each kind of question costs the teacher, in any positive unit.
    cost:
      demonstration: 1.0
      preference: 1.0
      correction: 1.0
      binary: 1.0
