"""The one Python of the pages and of the marker: Pyodide, NumPy and a cell runner."""
