"""Every word of the editors and of the training panel. Braces hold a value."""

WORDS = {
    "run": "Run",
    "check": "Check",
    "train": "Train",
    "stop": "Stop",
    "reset": "Reset",
    "download": "Download my notebook",
    "editor": "Python code: {title}",
    "output": "Output: {title}",
    "keys": "Shift+Enter runs the code. Esc, then Tab, leaves the editor.",
    "confirm reset": "Replace your code with the original?",
    "not saved": "This browser cannot save your code. Download it before you leave.",
    "loading python": "Loading Python and NumPy: {done} of {total} MB",
    "loading sympy": "Loading SymPy: {done} of {total} MB",
    "running": "Running the code…",
    "finished": "The code has finished.",
    "stopped": "The code was stopped. What you typed is still here.",
    "failed": "Python could not be loaded, or has crashed. Try again.",
    "download failed": "The notebook could not be fetched. Check your connection.",
    "output cut": "The rest of the output is not shown.",
    "earlier failed": "A cell further up the page also ran, and failed:",
    "from disk": (
        "To edit and run this code in the page, serve the book with the command "
        "{command} and open the address that it prints."
    ),
    "not built": (
        "This copy of the book was built without Python for the browser. Download "
        "the notebook, or install Node.js and build the book again."
    ),
    "numpy on symbol": "On a SymPy symbol, use sp.exp and sp.log, not NumPy's.",
    "caret": "In Python, a power is written t**2.",
    "no module": (
        "Only NumPy, SymPy and the book's mathematics run in the page. For anything "
        "else, download the notebook."
    ),
    "panel": "Train your classifier",
    "dataset": "Dataset",
    "learning_rate": "Learning rate η",
    "degree": "Degree",
    "penalty": "Penalty",
    "no penalty": "no penalty",
    "strength": "Regularisation strength λ",
    "waiting": "These tasks must pass their checks first: {tasks}.",
    "accuracy": "Training accuracy is {training}, and test accuracy is {test}.",
    "regions": "Decision regions, with the training set.",
    "digits": "Test images and predictions. A mistake shows its true label after ≠.",
    "loss curve": "The mini-batch loss, with its penalty, goes from {first} to {last}.",
    "steps": "SGD steps",
}
