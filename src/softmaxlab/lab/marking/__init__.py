"""Mark a folder of submissions, each in a process of its own.

nbgrader and Otter do not fit. Both run the whole notebook, experiments included, and
rely on Docker to contain it. Here only the tasks' functions run, within limits that
need no container, and one that failed is replaced for the tasks that call it.
"""
