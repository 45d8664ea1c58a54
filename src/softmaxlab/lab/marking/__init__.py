"""Mark a class's submissions, each in a sandbox of its own.

nbgrader and Otter rely on Docker to contain a notebook, and judge it inside its own
Python. Here it runs in the page's Pyodide under Deno, which may touch nothing, and only
plain data comes out to be judged.
"""
