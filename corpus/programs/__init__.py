"""One file for each program. See "Add a program" in corpus/README.md."""
