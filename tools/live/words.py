"""Every word of the editors and of the training panel. Braces hold a value."""

from softmaxlab.i18n import marktr

WORDS = {
    "run": marktr("Run"),
    "check": marktr("Check"),
    "train": marktr("Train"),
    "stop": marktr("Stop"),
    "reset": marktr("Reset"),
    "download": marktr("Download my notebook"),
    "editor": marktr("Python code: {title}"),
    "output": marktr("Output: {title}"),
    "keys": marktr("Shift+Enter runs the code. Esc, then Tab, leaves the editor."),
    "confirm reset": marktr("Replace your code with the original?"),
    "not saved": marktr(
        "This browser cannot save your code. Download it before you leave."
    ),
    "loading python": marktr("Loading Python and NumPy: {done} of {total} MB"),
    "loading sympy": marktr("Loading SymPy: {done} of {total} MB"),
    "running": marktr("Running the code…"),
    "finished": marktr("The code has finished."),
    "stopped": marktr("The code was stopped. What you typed is still here."),
    "failed": marktr("Python could not be loaded, or has crashed. Try again."),
    "download failed": marktr(
        "The notebook could not be fetched. Check your connection."
    ),
    "output cut": marktr("The rest of the output is not shown."),
    "earlier failed": marktr("A cell further up the page also ran, and failed:"),
    "from disk": marktr(
        "To edit and run this code in the page, serve the book with the command "
        "{command} and open the address that it prints."
    ),
    "not built": marktr(
        "This copy of the book was built without Python for the browser. Download "
        "the notebook, or install Node.js and build the book again."
    ),
    "numpy on symbol": marktr("On a SymPy symbol, use sp.exp and sp.log, not NumPy's."),
    "caret": marktr("In Python, a power is written t**2."),
    "no module": marktr(
        "Only NumPy, SymPy and the book's mathematics run in the page. For anything "
        "else, download the notebook."
    ),
    "panel": marktr("Train your classifier"),
    "dataset": marktr("Dataset"),
    "learning_rate": marktr("Learning rate η"),
    "degree": marktr("Degree"),
    "penalty": marktr("Penalty"),
    "no penalty": marktr("no penalty"),
    "strength": marktr("Regularisation strength λ"),
    "waiting": marktr("These tasks must pass their checks first: {tasks}."),
    "accuracy": marktr("Training accuracy is {training}, and test accuracy is {test}."),
    "regions": marktr("Decision regions, with the training set."),
    "digits": marktr(
        "Test images and predictions. A mistake shows its true label after ≠."
    ),
    "loss curve": marktr(
        "The mini-batch loss, with its penalty, goes from {first} to {last}."
    ),
    "steps": marktr("SGD steps"),
}
