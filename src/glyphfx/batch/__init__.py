"""A table in, a file for each row out: table -> plan -> run, on this machine's cores or on a cluster."""
