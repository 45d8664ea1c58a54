import os

# The notebooks' kernels inherit this: a progress bar is never the same twice.
os.environ["TQDM_DISABLE"] = "1"
