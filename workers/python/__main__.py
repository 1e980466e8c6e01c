"""Lets Python run this folder, which puts the package beside it on the path."""

from cipherbench_worker.worker import main

main()
